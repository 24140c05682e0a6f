import { entriesOf, maybe, maybeMap } from "@glacis/domain/lenient"
import { parseSyml } from "@yarnpkg/parsers"
import { Schema } from "effect"
import { isLocalSource, isOffRegistry, npmEntry, splitSpecifier } from "./npm-specifier.ts"
import { dangling, type Entry, local, notFromRegistry, type Reader, release } from "./reader.ts"
import { refuseSwollen } from "./yaml-aliases.ts"

const Block = Schema.Struct({
  version: Schema.String,
  resolved: maybe(Schema.String),
  resolution: maybe(Schema.String),
  dependencies: maybeMap(Schema.Unknown),
})
type Block = typeof Block.Type

const decodeBlocks = Schema.decodeUnknownSync(Schema.Record(Schema.String, Block))

const classicEntry = (key: string, { version, resolved }: Block): Entry => {
  const [name, range] = splitSpecifier(key.split(/, */)[0] ?? key)
  if (isLocalSource(range)) return local(name)
  if (isOffRegistry(resolved ?? range)) return notFromRegistry(name, resolved ?? range)
  return release("npm", range.startsWith("npm:") ? splitSpecifier(range.slice("npm:".length))[0] : name, version)
}

const berryEntry = (resolution: string): Entry => {
  const [name, reference] = splitSpecifier(resolution.replace(/::.*/, ""))
  const patched = /^patch:([^#]+)/.exec(reference)?.[1]
  return patched === undefined ? npmEntry(name, reference) : berryEntry(decodeURIComponent(patched))
}

const isBerry = (text: string): boolean => /^"?__metadata"?:/m.test(text)

const classicHeader = "# yarn lockfile v1\n"

const read = ({ text }: { readonly text: string }): ReadonlyArray<Entry> => {
  // The parser tells the two syntaxes apart by this header, which people delete.
  const { __metadata, ...parsed } = isBerry(text)
    ? refuseSwollen(parseSyml(text), text)
    : parseSyml(`${classicHeader}${text}\n`)
  const blocks = Object.entries(decodeBlocks(parsed))
  return [
    ...blocks.map(([key, block]) => (block.resolution ? berryEntry(block.resolution) : classicEntry(key, block))),
    ...dangling(
      blocks.flatMap(([, { dependencies }]) => entriesOf(dependencies).map(([name]) => name)),
      blocks.flatMap(([key]) => key.split(/, */).map((descriptor) => splitSpecifier(descriptor)[0])),
    ),
  ]
}

export const yarnLock: Reader = {
  format: "yarn.lock",
  paths: /(^|\/)yarn\.lock$/i,
  entryMark: /^(?!"?__metadata)[^\s#]/,
  needsMarker: true,
  recognises: ({ text }) => text.includes(classicHeader) || isBerry(text) || /:\n {2}version "/.test(text),
  read,
}
