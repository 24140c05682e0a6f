import { maybe, maybeList, maybeMap } from "@glacis/domain/lenient"
import { normaliseName } from "@glacis/domain/packages/ecosystem"
import { Schema } from "effect"
import { parse } from "smol-toml"
import { dangling, type Entry, local, notFromRegistry, type Reader, release } from "./reader.ts"

const Package = Schema.Struct({
  name: Schema.String,
  version: maybe(Schema.String),
  source: maybeMap(Schema.String),
  dependencies: maybeList(Schema.Struct({ name: Schema.String })),
})

const decodeLockfile = Schema.decodeUnknownSync(Schema.Struct({ package: Schema.Array(Package) }))

const toEntry = ({ name, version, source }: typeof Package.Type): Entry => {
  if (source?.editable ?? source?.virtual ?? source?.directory) return local(name)
  const elsewhere = source?.git ?? source?.url ?? source?.path
  return elsewhere ? notFromRegistry(name, elsewhere) : release("PyPI", normaliseName("PyPI", name), version)
}

export const uvLock: Reader = {
  format: "uv.lock",
  paths: /(^|\/)uv\.lock$/i,
  entryMark: /^\[\[package\]\]/,
  recognises: ({ text }) => /^\[\[package\]\]/m.test(text) && /^source = \{/m.test(text),
  read: ({ text }) => {
    const packages = decodeLockfile(parse(text)).package
    const named = packages.flatMap(({ dependencies }) => dependencies?.map(({ name }) => name) ?? [])
    return [
      ...packages.map(toEntry),
      ...dangling(
        named,
        packages.map(({ name }) => name),
      ),
    ]
  },
}
