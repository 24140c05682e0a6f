import { Effect, Schema } from "effect"
import { Refused } from "../../kernel/errors.ts"
import { Text } from "../../kernel/text.ts"
import { BlockName } from "./expanded.ts"

export const includeTokens: ReadonlyArray<string> = [...BlockName.literals, "advisory", "all"]

export const IncludeInput = Schema.optionalKey(
  Schema.Array(Text(200))
    .check(Schema.isMaxLength(20))
    .annotate({ description: `Any of ${includeTokens.join(", ")}; several in one item go between commas` }),
)

export interface Included {
  /** These need a licence. */
  readonly blocks: ReadonlyArray<BlockName>
  readonly advisory: boolean
}

export const readInclude = (items: ReadonlyArray<string> = []): Effect.Effect<Included, Refused> => {
  const tokens = new Set(items.flatMap((item) => item.toLowerCase().split(/[\s,;]+/)).filter((token) => token !== ""))
  const unknown = [...tokens].filter((token) => !includeTokens.includes(token))
  if (unknown.length > 0) {
    const detail = `Unknown include token: ${unknown.join(", ")}. Valid tokens: ${includeTokens.join(", ")}`
    return Effect.fail(new Refused({ detail }))
  }
  const isWanted = (token: string): boolean => tokens.has(token) || tokens.has("all")
  return Effect.succeed({ blocks: BlockName.literals.filter(isWanted), advisory: isWanted("advisory") })
}
