import { Schema } from "effect"
import { type ParseOptions, printParseErrorCode, visit } from "jsonc-parser"
import { TomlError } from "smol-toml"

export class SyntaxFault extends Error {
  constructor(line: number, problem: string) {
    super(`line ${line}: ${problem}`)
  }
}

const inWords = (code: string): string => code.replace(/(?<=.)[A-Z]/g, " $&").toLowerCase()

/** Throws at the first fault, with its line, which `JSON.parse` gives for only some. */
export const checkJsonSyntax = (text: string, options: ParseOptions): void =>
  void visit(
    text,
    {
      onError: (code, _offset, _length, line) => {
        throw new SyntaxFault(line + 1, inWords(printParseErrorCode(code)))
      },
    },
    options,
  )

/** By its shape, since Yarn's parser brings a js-yaml of its own. */
const isYamlError = Schema.is(Schema.Struct({ reason: Schema.String, mark: Schema.Struct({ line: Schema.Int }) }))

const describe = (error: unknown): string => {
  if (error instanceof TomlError) return `line ${error.line}: ${error.message.replace(/^[^:]*: |\n.*/gs, "")}`
  if (isYamlError(error)) return `line ${error.mark.line + 1}: ${error.reason}`
  return error instanceof Error ? error.message : String(error)
}

/** One short line for whatever a parser threw. */
export const messageOf = (error: unknown): string =>
  describe(error).split("\n").slice(0, 2).join(" ").replace(/\s+/g, " ").slice(0, 200)
