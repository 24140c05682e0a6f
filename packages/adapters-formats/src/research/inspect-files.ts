import type { Inspection, Signal } from "@glacis/domain/intel/malware/signals"
import { type Clue, detect } from "@glacis/domain/research/detectors"
import type { Archive } from "@glacis/domain/research/scan-package"
import { entryPointsOf } from "./entry-points.ts"
import { type Files, resolve, textOf } from "./files.ts"
import { javascriptClues } from "./javascript-clues.ts"
import { pythonClues } from "./python-clues.ts"

const cluesOf = (files: Files, path: string): ReadonlyArray<Clue> => {
  if (/\.(json|node|gyp)$/.test(path)) return []
  const source = textOf(files, path)
  if (/\.(py|pth)$/.test(path)) return pythonClues(source)
  if (!/\.(sh|bash|bat|cmd|ps1)$/.test(path)) return javascriptClues(source)
  return source.split("\n").map((text, index) => ({ kind: "text", text: text.replace(/^\s*#.*/, ""), line: index + 1 }))
}

const isCode = (path: string): boolean => /\.([cm]?js|py)$/.test(path)

const excerptsOf = (files: Files, signals: ReadonlyArray<Signal>): Inspection["excerpts"] =>
  [...files.keys()].flatMap((file) => {
    const wanted = new Set(signals.flatMap((signal) => (signal.file === file ? (signal.line ?? []) : [])))
    const lines = wanted.size === 0 ? [] : textOf(files, file).split("\n")
    return [...wanted].map((line) => ({ file, line, text: lines[line - 1]?.trim().slice(0, 400) ?? "" }))
  })

/** Reads the code that runs at install, and then the rest. Each takes in all that it loads, under any file name. */
export const inspectFiles = (files: Files, format: Archive["format"]): Inspection => {
  const { hooks, commands, atInstall, onUse } = entryPointsOf(files, format)
  const loadedBy = (from: string, clues: ReadonlyArray<Clue>): ReadonlyArray<string> =>
    clues.flatMap(({ kind, text }) => {
      if (kind !== "import" || (format === "npm" && !text.startsWith("."))) return []
      return resolve(files, from, format === "npm" ? text : text.replaceAll(".", "/")) ?? []
    })

  const found = [...commands].map(([file, clues]) => detect(file, true, clues))
  const read = new Set<string>()
  const readFrom = (entries: ReadonlyArray<string>, isAtInstall: boolean): void => {
    const reached = new Set(entries)
    for (const path of reached) {
      if (read.has(path)) continue
      read.add(path)
      const clues = cluesOf(files, path)
      for (const loaded of loadedBy(path, clues)) reached.add(loaded)
      found.push(detect(path, isAtInstall, clues))
    }
  }
  readFrom([...atInstall, ...[...commands].flatMap(([file, clues]) => loadedBy(file, clues))], true)
  readFrom([...onUse, ...[...files.keys()].filter(isCode)], false)

  const signals = [...hooks, ...found.flatMap((part) => part.signals)]
  return {
    files: read.size,
    signals,
    indicators: found.flatMap(({ indicators }) => indicators),
    excerpts: excerptsOf(files, signals),
  }
}
