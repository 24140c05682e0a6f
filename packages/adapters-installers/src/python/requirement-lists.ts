import { existsSync } from "node:fs"
import { dirname, resolve } from "node:path"
import { decodeText } from "@glacis/domain/kernel/decode-text"
import type { Environment } from "@glacis/domain/kernel/environment"
import { Effect } from "effect"
import type { Scratch } from "../launch/scratch.ts"
import { isRemote, type NamedRegistry, type Source } from "../settings/sources.ts"
import { linkPages, pythonIndex } from "./python-index.ts"

/** An option in a file of requirements outranks the command line, so the tool gets a copy that names the proxy. */

const option = (names: string): RegExp => new RegExp(`(?<=^|\\s)(${names})[ \\t=]*["']?([^\\s"']+)["']?`, "gm")

const indexOption = option("-i|--index(?:-url)?|--pypi-url|--extra-i[\\w-]*")
const includeOption = option("-r|-c|--requirement|--constraint")
const linksOption = option("-f|--find-links")

const valuesIn = (text: string, pattern: RegExp): ReadonlyArray<string> =>
  Array.from(text.matchAll(pattern), ([, , value = ""]) => value)

const mostLists = 2000

export interface ListSource extends Source {
  /** By absolute path, without comments and line continuations. */
  readonly texts: ReadonlyMap<string, string>
}

export const listSource = Effect.fnUntraced(function* <E>(
  environment: Environment,
  paths: ReadonlyArray<string>,
  readBytes: (path: string) => Effect.Effect<Uint8Array, E>,
) {
  const texts = new Map<string, string>()
  const isOutOfSight = (path: string): boolean => path === "-" || path.startsWith("/dev/") || isRemote(path)
  const unseen = paths.filter(isOutOfSight)
  const pending = new Set(paths.filter((path) => !isOutOfSight(path)).map((path) => resolve(path)))
  for (const path of pending) {
    if (texts.size === mostLists) unseen.push(path)
    // The tool itself says that a file is missing.
    if (texts.size === mostLists || !existsSync(path)) continue
    const text = decodeText(yield* readBytes(path))
      .replace(/(?<=^|\s)#.*/gm, "")
      .replace(/\\\r?\n/g, "")
    texts.set(path, text)
    for (const included of valuesIn(text, includeOption)) {
      if (isOutOfSight(included)) unseen.push(included)
      else pending.add(resolve(dirname(path), included))
    }
  }
  const source: ListSource = {
    texts,
    main: undefined,
    further: [...texts].flatMap(([path, text]) =>
      valuesIn(text, indexOption).map((written) => pythonIndex(environment, path, written)),
    ),
    unguardable: [
      ...unseen.map((path) => `the list ${path} cannot be read beforehand. Save it as a file`),
      ...[...texts].flatMap(([path, text]) => linkPages(path, valuesIn(text, linksOption))),
    ],
  }
  return source
})

/** The command with copies in place of its lists. Lists that name no index stay as they are. */
export const withListCopies = (
  command: ReadonlyArray<string>,
  { texts, further }: ListSource,
  addressOf: (registry: NamedRegistry) => string,
  scratch: Scratch,
): ReadonlyArray<string> => {
  if (further.length === 0) return command
  const names = new Map([...texts.keys()].map((path, index) => [path, `list-${index}.txt`]))
  const copies = new Map<string, string>()
  for (const [path, text] of texts) {
    const beside = (other: string): string => resolve(dirname(path), other)
    const copy = text
      .replace(indexOption, (whole, flag: string, address: string) => {
        const named = further.find(({ written }) => written === address)
        return named === undefined ? whole : `${flag} ${addressOf(named)}`
      })
      .replace(includeOption, (_, flag: string, other: string) => `${flag} ${names.get(beside(other)) ?? other}`)
      .replace(linksOption, (whole, flag: string, folder: string) =>
        existsSync(beside(folder)) ? `${flag} ${beside(folder)}` : whole,
      )
    copies.set(path, scratch.write(names.get(path) ?? "", copy))
  }
  return command.map((word) => {
    const [, flag = "", path = ""] = /^(--[\w-]+=|-[rc](?=.))?(.*)$/s.exec(word) ?? []
    return flag + (copies.get(resolve(path)) ?? path)
  })
}
