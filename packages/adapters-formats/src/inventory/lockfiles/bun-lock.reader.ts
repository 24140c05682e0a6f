import { entriesOf, maybeMap } from "@glacis/domain/kernel/lenient"
import { Predicate, Schema } from "effect"
import { parse } from "jsonc-parser"
import { tableAt } from "../manifests/document.ts"
import { addressesIn } from "../npm-manifest.ts"
import { npmEntries, splitSpecifier } from "../npm-specifier.ts"
import { wantedSources } from "../npm-wanted-sources.ts"
import type { Reader } from "../reader.ts"
import { checkJsonSyntax } from "../syntax-errors.ts"

const decodeLockfile = Schema.decodeUnknownSync(
  Schema.Struct({
    lockfileVersion: Schema.Int,
    packages: maybeMap(Schema.TupleWithRest(Schema.Tuple([Schema.String]), [Schema.Unknown])),
  }),
)

const syntax = { allowTrailingComma: true }

const textOf = (value: unknown): string | undefined => (Predicate.isString(value) ? value : undefined)

export const bunLock: Reader = {
  format: "bun.lock",
  paths: /(^|\/)bun\.lock$/i,
  recognises: ({ text }) => /^\s*\{\s*"lockfileVersion":[^{]*"workspaces":/.test(text),
  read: (content) => {
    checkJsonSyntax(content.text, syntax)
    const document: unknown = parse(content.text, [], syntax)
    const isWanted = wantedSources(content, () =>
      [document, ...tableAt(document, "workspaces").map(([, workspace]) => workspace)].flatMap(addressesIn),
    )
    // A registry's package is [name@version, its tarball or "" for the default registry, dependencies, integrity].
    return entriesOf(decodeLockfile(document).packages).flatMap(([, [resolution, tarball, , integrity]]) => {
      const [name, version] = splitSpecifier(resolution)
      return npmEntries({ name, version, address: textOf(tarball), integrity: textOf(integrity) }, isWanted)
    })
  },
}
