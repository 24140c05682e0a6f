import { Context, Schema } from "effect"
import { OpenStruct } from "../../../kernel/shaping/visibility.ts"
import { Ecosystem, normaliseName, type PackageKey } from "../../../packages/ecosystem.ts"

/**
 * A device must know the operator's private names, or it would ask a public registry about them. They may be those of
 * other tenants, so it gets digests: it can test a name, as it can by asking the server, but cannot list them.
 */

/** The operator's globs. */
export const PrivatePackages = Context.Reference<ReadonlyArray<string>>("glacis/firewall/PrivatePackages", {
  defaultValue: () => [],
})

const Piece = Schema.Union([Schema.Literals(["*", "?"]), OpenStruct({ length: Schema.Int, digest: Schema.String })])
type Piece = typeof Piece.Type

export const ConcealedGlob = OpenStruct({ ecosystem: Schema.String, pieces: Schema.Array(Piece) })
type ConcealedGlob = typeof ConcealedGlob.Type

type Digest = (text: string) => string

export const concealGlobs = (globs: ReadonlyArray<string>, digest: Digest): ReadonlyArray<ConcealedGlob> =>
  Ecosystem.literals.flatMap((ecosystem) =>
    globs.map((glob) => ({
      ecosystem,
      pieces: (normaliseName(ecosystem, glob).match(/[*?]|[^*?]+/g) ?? []).map(
        (text): Piece => (text === "*" || text === "?" ? text : { length: text.length, digest: digest(text) }),
      ),
    })),
  )

/** The places in the name at which a piece can end, given those at which it can start, both ascending. */
const endsOf = (piece: Piece, starts: ReadonlyArray<number>, name: string, digest: Digest): ReadonlyArray<number> => {
  const [first = name.length + 1] = starts
  if (piece === "*") return Array.from({ length: name.length + 1 - first }, (_, step) => first + step)
  const length = piece === "?" ? 1 : piece.length
  return starts
    .filter(
      (at) => at + length <= name.length && (piece === "?" || digest(name.slice(at, at + length)) === piece.digest),
    )
    .map((at) => at + length)
}

export const matchesConcealed = (
  globs: ReadonlyArray<ConcealedGlob>,
  { ecosystem, name }: PackageKey,
  digest: Digest,
): boolean =>
  globs.some(
    (glob) =>
      glob.ecosystem === ecosystem &&
      glob.pieces
        .reduce<ReadonlyArray<number>>((starts, piece) => endsOf(piece, starts, name, digest), [0])
        .includes(name.length),
  )
