import { npmAccess } from "../npm/npm-source.ts"
import { linkPages, pythonIndex } from "../python/python-index.ts"
import { uvIndex } from "../python/uv-source.ts"
import { isRemote, type NamedRegistry, type Source, type Surroundings } from "../settings/sources.ts"

/** npm and pip also take any start of a flag's name that is not ambiguous. */
const npmFlag = /^--(?:config\.)?(?:(@[^:=]+):)?reg(?:i|is|ist|istr|istry)?(?:=(.*))?$/s
const indexFlag =
  /^(?:(--(?:index(?:-u\w*)?|pypi-url|extra-i[\w-]*|default-index))(?:=(.*))?|(-[a-zA-Z]*?i)=?(http.*)?)$/s
const linksFlag = /^(?:--find-l\w*(?:=(.*))?|-f=?(http.*)?)$/s

export interface FlagRegistry extends NamedRegistry {
  readonly flag: string
  /** Of the word that holds the address. */
  readonly position: number
}

export interface FlagSource extends Source {
  readonly further: ReadonlyArray<FlagRegistry>
}

/** The registries that a command line names. What follows `--` belongs to another program. */
export const flagSource = (surroundings: Surroundings, command: ReadonlyArray<string>): FlagSource => {
  const { tool, environment } = surroundings
  const isPython = tool === "pip" || tool === "uv"
  const words = command.includes("--") ? command.slice(0, command.indexOf("--")) : command
  const place = "the command"
  const further = words.flatMap((word, at): ReadonlyArray<FlagRegistry> => {
    const located = (attached: string | undefined) => ({
      flag: word.replace(/=.*/s, ""),
      text: attached ?? words[at + 1] ?? "",
      position: attached === undefined ? at + 1 : at,
    })
    const [npm, index] = [npmFlag.exec(word), indexFlag.exec(word)]
    if (isPython && index !== null) {
      const { text, ...where } = located(index[2] ?? index[4])
      return [
        { ...(tool === "uv" ? uvIndex(surroundings, place, text) : pythonIndex(environment, place, text)), ...where },
      ]
    }
    if (npm === null || isPython || tool === "other" || tool === "poetry") return []
    const { text: written, ...where } = located(npm[2])
    return [{ ecosystem: "npm", place, written, scope: npm[1], ...npmAccess(surroundings, { written }), ...where }]
  })
  const pages = words.flatMap((word, at) => {
    const match = isPython ? linksFlag.exec(word) : null
    return match === null ? [] : [match[1] ?? match[2] ?? words[at + 1] ?? ""]
  })
  return {
    main: undefined,
    further: further.filter(({ written }) => isRemote(written)),
    unguardable: linkPages(place, pages),
  }
}

export const withAddresses = (
  command: ReadonlyArray<string>,
  { further }: FlagSource,
  addressOf: (registry: NamedRegistry) => string,
): ReadonlyArray<string> =>
  command.map((word, at) => {
    const named = further.find(({ position }) => position === at)
    return named === undefined ? word : word.slice(0, -named.written.length) + addressOf(named)
  })
