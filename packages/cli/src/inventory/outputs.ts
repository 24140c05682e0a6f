import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, resolve } from "node:path"
import { stripVTControlCharacters } from "node:util"
import { mayDeclareDependencies } from "@glacis/adapters-formats/inventory/manifests/kinds"
import { looksLikeSbom } from "@glacis/adapters-formats/inventory/manifests/lock"
import { withSlashes } from "@glacis/adapters-installers/project/walk"
import { CommandFailed } from "@glacis/library/command-failed"
import { Effect, Predicate } from "effect"
import { print } from "../terminal/output.ts"
import { type Format, formats } from "./formats.ts"

/** One report of a scan. Without a `file` it is printed. */
export interface Output {
  readonly format: Format
  readonly file?: string
}

const maxOutputs = 20

const readOutput = (text: string, usual: Format): Effect.Effect<Required<Output>, CommandFailed> => {
  const [, name, file = text] = /^([a-z]+)=(.*)$/is.exec(text) ?? []
  const format = name === undefined ? usual : formats.find((known) => known === name.toLowerCase())
  if (format === undefined)
    return Effect.fail(
      new CommandFailed({ detail: `--output: ${name} is no format. Use one of ${formats.join(", ")}` }),
    )
  return file.trim() === ""
    ? Effect.fail(new CommandFailed({ detail: "--output needs a file, as in --output sarif=glacis.sarif" }))
    : Effect.succeed({ format, file })
}

/** An earlier run's SBOM may be replaced, but a slip must not cost a lockfile or a manifest. */
const isInput = (file: string, scanned: ReadonlyArray<string>): boolean =>
  scanned.some((path) => resolve(path) === resolve(file)) ||
  (mayDeclareDependencies(withSlashes(file)) && !looksLikeSbom(withSlashes(file)))

/** `format` is printed, unless one of `given` is a bare file, which takes it. */
export const planOutputs = Effect.fnUntraced(function* (
  format: Format,
  given: ReadonlyArray<string>,
  scanned: ReadonlyArray<string>,
): Effect.fn.Return<ReadonlyArray<Output>, CommandFailed> {
  if (given.length > maxOutputs)
    return yield* new CommandFailed({ detail: `Give --output at most ${maxOutputs} times` })
  const outputs = yield* Effect.forEach(given, (text) => readOutput(text, format))
  const files = outputs.map(({ file }) => resolve(file))
  for (const [index, { file }] of outputs.entries()) {
    if (files.indexOf(resolve(file)) !== index)
      return yield* new CommandFailed({ detail: `--output names ${file} twice` })
    if (isInput(file, scanned))
      return yield* new CommandFailed({ detail: `--output will not write ${file}, since a scan reads that file` })
  }
  return outputs.some(({ file }) => given.includes(file)) ? outputs : [{ format }, ...outputs]
})

/** Patterns that keep an earlier run's SBOM out of the search. Its packages would outlive their removal from the project. */
export const ownOutputs = (outputs: ReadonlyArray<Output>): ReadonlyArray<string> =>
  outputs.flatMap(({ file }) => {
    const path = file === undefined ? "" : withSlashes(resolve(file))
    return looksLikeSbom(path) ? path.replace(/[\\*?[\]]/g, "\\$&") : []
  })

export const writeOutput = ({ file }: Output, text: string): Effect.Effect<void, CommandFailed> =>
  file === undefined || file === "-"
    ? print(text)
    : Effect.try({
        try: () => {
          mkdirSync(dirname(file), { recursive: true })
          writeFileSync(file, `${stripVTControlCharacters(text)}\n`)
        },
        catch: (error) =>
          new CommandFailed({
            detail: `Cannot write ${file} (${Predicate.hasProperty(error, "code") ? error.code : error})`,
          }),
      })
