import { decodeText } from "@glacis/domain/kernel/decode-text"
import { CommandFailed } from "@glacis/library/command-failed"
import { readBytes } from "@glacis/library/inventory/read-files"
import { Array as Arrays, Effect, Predicate } from "effect"

export const readText = (path: string) => Effect.map(readBytes(path), decodeText)

export const parseJson = (text: string, source: string): Effect.Effect<unknown, CommandFailed> =>
  Effect.try({
    try: (): unknown => JSON.parse(text),
    catch: (error) => new CommandFailed({ detail: `${source} is not JSON: ${error}` }),
  })

/** A JSON file that holds a list, bare or as the `items` of a reply. */
export const readJsonList = Effect.fnUntraced(function* (path: string, text: string) {
  const json = yield* parseJson(text, path)
  const list = Predicate.isObject(json) ? (json.items ?? json.entries ?? json.rules) : json
  if (!Arrays.isArray(list)) return yield* new CommandFailed({ detail: `${path} holds no list, and no "items"` })
  return list
})
