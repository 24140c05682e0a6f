import { exitCodes } from "@glacis/domain/inventory/scan"
import { placeText } from "@glacis/domain/inventory/to-do/wording"
import { parseWanted, type WhyAnswer, type WhyPath, whyIn } from "@glacis/domain/inventory/why"
import { plural } from "@glacis/domain/kernel/text"
import { CommandFailed } from "@glacis/library/command-failed"
import { readProjects } from "@glacis/library/inventory/finder/read-projects"
import { Effect } from "effect"
import { exitWith, notify, print, printable, printJson } from "../terminal/output.ts"
import { styled } from "../terminal/table.ts"
import { terminalColumns, wrap } from "../terminal/wrap.ts"
import { locationText } from "./to-do-text.ts"

interface WhyOptions {
  readonly name: string
  readonly path: string
  readonly exclude: ReadonlyArray<string>
  readonly all: boolean
  readonly json: boolean
}

const pathLine = ({ project, packages, dev, location, range }: WhyPath): string => {
  const notes = [range && `asks for ${range}`, dev && "development", location && locationText(location)].filter(Boolean)
  const steps = [...(project === null ? [] : [project]), ...packages].join(" > ")
  const lines = wrap(printable(notes.length === 0 ? steps : `${steps} (${notes.join(", ")})`), terminalColumns() - 4)
  return `  ${lines.join("\n    ")}`
}

const answerText = (answer: WhyAnswer, all: boolean): string => {
  const { paths, more_paths, locations, file } = answer
  const about = [placeText({ ...answer, via: [] }), locationText(locations[0] ?? { file, line: null })].filter(Boolean)
  return [
    `${styled("bold", printable(`${answer.package} ${answer.version}`.trim()))}  ${about.join(", ")}`,
    ...paths.map(pathLine),
    ...(paths.length === 0 && !answer.direct ? ["  This file does not record what needs it."] : []),
    ...(more_paths ? [styled("dim", `  and more${all ? "" : ", which --all lists"}`)] : []),
  ].join("\n")
}

const absenceText = (name: string, fileCount: number, namesakes: ReadonlyArray<WhyAnswer>): string => {
  const versions = [...new Set(namesakes.map(({ version }) => version || "no exact version"))]
  const others = versions.length === 0 ? "" : ` The package is there with: ${versions.join(", ")}`
  return `${name} is not in the ${plural(fileCount, "file")} read.${others}`
}

/** As grep does. */
const notFound = 1

export const why = Effect.fnUntraced(function* ({ name, path, exclude, all, json }: WhyOptions) {
  const wanted = yield* Effect.mapError(
    Effect.fromResult(parseWanted(name)),
    (fault) => new CommandFailed({ detail: `"${name}" names no package: ${fault}` }),
  )
  const { graphs = [], broken = [], unchecked } = yield* readProjects([path], { exclude })
  const answers = whyIn(graphs, wanted, all ? 1000 : 10)
  if (json) yield* printJson({ results: answers })
  else if (answers.length > 0) yield* print(answers.map((answer) => answerText(answer, all)).join("\n\n"))
  else yield* notify(absenceText(name, graphs.length, whyIn(graphs, { ...wanted, version: "" }, 0)))
  const unread = unchecked.filter(({ gap }) => gap === "unread_dependencies")
  for (const { file, reason } of unread) yield* notify(`warning: ${file}: ${reason}`)
  for (const { reason } of broken) yield* notify(`error: ${reason}`)
  if (broken.length > 0) return yield* exitWith(exitCodes.couldNotRun)
  // The package may be in what was not read, so "not found" would be a guess.
  if (answers.length === 0) yield* exitWith(unread.length > 0 ? exitCodes.notConclusive : notFound)
})
