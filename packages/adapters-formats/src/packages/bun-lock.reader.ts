import { entriesOf, maybeMap } from "@glacis/domain/lenient"
import { Schema } from "effect"
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser"
import { npmEntry, splitSpecifier } from "./npm-specifier.ts"
import type { Reader } from "./reader.ts"

const decodeLockfile = Schema.decodeUnknownSync(
  Schema.Struct({
    lockfileVersion: Schema.Int,
    packages: maybeMap(Schema.TupleWithRest(Schema.Tuple([Schema.String]), [Schema.Unknown])),
  }),
)

export const bunLock: Reader = {
  format: "bun.lock",
  paths: /(^|\/)bun\.lock$/i,
  recognises: ({ text }) => /^\s*\{\s*"lockfileVersion":[^{]*"workspaces":/.test(text),
  read: ({ text }) => {
    const errors: Array<ParseError> = []
    const document: unknown = parse(text, errors, { allowTrailingComma: true })
    if (errors[0] !== undefined)
      throw new Error(`${printParseErrorCode(errors[0].error)} at offset ${errors[0].offset}`)
    return entriesOf(decodeLockfile(document).packages).map(([, [resolution]]) =>
      npmEntry(...splitSpecifier(resolution)),
    )
  },
}
