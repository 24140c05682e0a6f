import type { Install } from "@glacis/domain/firewall/installs/install"
import type { PackageRef } from "@glacis/domain/packages/ecosystem"

/** A `release` is what the command seems to fetch. It is judged, but a pass does not lift the doubt. */
export const doubt = (reason: string, release?: PackageRef): Install => ({
  kind: "doubt",
  reason,
  ...(release && { release }),
})

export const elsewhere = (cause: string): Install => ({
  kind: "doubt",
  reason: `${cause} changes what is fetched`,
  elsewhere: true,
})

export interface Arguments {
  readonly positional: ReadonlyArray<string>
  /** With their values; a switch has an empty one. */
  readonly flags: ReadonlyArray<readonly [string, string]>
}

/** `valued` flags take the next word. The words after `limit` positional ones belong to the program that is run. */
export const readArguments = (words: ReadonlyArray<string>, valued: RegExp, limit = Infinity): Arguments => {
  const positional: Array<string> = []
  const flags: Array<readonly [string, string]> = []
  const rest = words.values()
  for (const word of rest) {
    const [, name, value] = /^(--[\w@:.-]+|-\w)(?:=?(.+))?$/s.exec(word) ?? []
    if (positional.length >= limit || (name === undefined && word !== "--")) positional.push(word)
    else if (name !== undefined) flags.push([name, value ?? (valued.test(name) ? (rest.next().value ?? "") : "")])
  }
  return { positional, flags }
}

export const valuesOf = ({ flags }: Arguments, names: RegExp): ReadonlyArray<string> =>
  flags.flatMap(([name, value]) => (names.test(name) ? [value] : []))

export interface Reading {
  readonly installs: ReadonlyArray<Install>
  /** The words that go to a program which the command then runs. */
  readonly passedOn?: ReadonlyArray<string>
}

/** Undefined when the command is none that the tool's reader knows as an install. */
export type ToolReader = (words: ReadonlyArray<string>) => Reading | undefined

/** Flags may stand on either side of a verb. */
export const byVerb =
  (valued: RegExp, verbs: Readonly<Record<string, ToolReader>>): ToolReader =>
  (words) => {
    const { positional } = readArguments(words, valued, 1)
    const read = Object.entries(verbs).find(([verb]) => verb === positional[0])?.[1]
    return read?.(words.toSpliced(words.length - positional.length, 1))
  }
