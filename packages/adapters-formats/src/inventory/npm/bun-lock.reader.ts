import { entriesOf, maybeMap } from "@glacis/domain/kernel/lenient"
import { Predicate, Result, Schema } from "effect"
import { parse } from "jsonc-parser"
import { tableAt } from "../manifests/document.ts"
import { parsedOnce, placed, type Reader } from "../reader.ts"
import { checkJsonSyntax } from "../syntax-errors.ts"
import { bunGraph } from "./bun-graph.ts"
import { addressesIn } from "./npm-manifest.ts"
import { packageJsonPath } from "./npm-project.ts"
import { npmEntries, splitSpecifier } from "./npm-specifier.ts"
import { wantedSources } from "./npm-wanted-sources.ts"

const decodeLockfile = Schema.decodeUnknownSync(
  Schema.Struct({
    lockfileVersion: Schema.Int,
    packages: maybeMap(Schema.TupleWithRest(Schema.Tuple([Schema.String]), [Schema.Unknown])),
  }),
)

const syntax = { allowTrailingComma: true }

const textOf = (value: unknown): string | undefined => (Predicate.isString(value) ? value : undefined)

/** All that Bun itself adds to JSON. No string holds a line's end, so this is never inside one. */
const trailingComma = /(?<=["\]}\w]),(?=\n *[\]}])/g

const documentOf = parsedOnce(({ text }): unknown => {
  const asJson = Result.try((): unknown => JSON.parse(text.replace(trailingComma, "")))
  if (Result.isSuccess(asJson)) return asJson.success
  checkJsonSyntax(text, syntax)
  return parse(text, [], syntax)
})

export const bunLock: Reader = {
  format: "bun.lock",
  paths: /(^|\/)bun\.lock$/i,
  recognises: ({ text }) => /^\s*\{\s*"lockfileVersion":[^{]*"workspaces":/.test(text),
  companions: (content) => tableAt(documentOf(content), "workspaces").map(([folder]) => packageJsonPath(folder)),
  read: (content) => {
    const document = documentOf(content)
    const packages = entriesOf(decodeLockfile(document).packages)
    const { projects, nodeOf } = bunGraph(document, content)
    const isWanted = wantedSources(content, () =>
      [document, ...tableAt(document, "workspaces").map(([, workspace]) => workspace)].flatMap(addressesIn),
    )
    // A registry's package is [name@version, its tarball or "" for the default registry, dependencies, integrity].
    const entries = packages.flatMap(([key, [resolution, tarball, , integrity]]) => {
      const [name, version] = splitSpecifier(resolution)
      const pin = { name, version, address: textOf(tarball), integrity: textOf(integrity) }
      return placed(nodeOf(key), ...npmEntries(pin, isWanted))
    })
    return [...projects, ...entries]
  },
}
