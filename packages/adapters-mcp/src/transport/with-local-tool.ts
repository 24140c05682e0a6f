import { Effect, Option, Schema } from "effect"
import { CallParams } from "../protocol/catalogue.ts"
import { answerDefect } from "../protocol/dialect.ts"
import { type RpcError, rpcError } from "../protocol/errors.ts"
import { revisionNamedBy, statelessRevision } from "../protocol/revisions.ts"
import { statelessResult, toolFailure, toolListing, toolResult } from "../protocol/standard.ts"
import type { Tool, ToolResult } from "../table/tool.ts"
import type { Answerer } from "./stdio.ts"

/** A tool that reads this machine's files, and so runs in the stdio process even when a server answers the others. */
export interface LocalTool<R> extends Pick<Tool, "name" | "description" | "inputSchema" | "writes"> {
  /** The tool that it gets its verdicts from. It is listed only with that one. */
  readonly restsOn: string
  readonly call: (given: Readonly<Record<string, unknown>>) => Effect.Effect<ToolResult, { readonly detail: string }, R>
}

const isToolList = Schema.is(Schema.Struct({ tools: Schema.Array(Schema.Struct({ name: Schema.String })) }))

const decodeCall = Schema.decodeUnknownOption(CallParams)

export const withLocalTool = <R>(answer: Answerer<R>, local: LocalTool<R>, version: string): Answerer<R> => {
  const alsoListed = (result: object): object =>
    isToolList(result) && result.tools.some(({ name }) => name === local.restsOn)
      ? { ...result, tools: [...result.tools, toolListing(local)] }
      : result
  return (message) => {
    if (message.method === "tools/list") return Effect.map(answer(message), alsoListed)
    const asked = message.method === "tools/call" ? Option.getOrUndefined(decodeCall(message.params)) : undefined
    if (asked?.name !== local.name) return answer(message)
    return local.call(asked.arguments ?? {}).pipe(
      Effect.match({ onSuccess: toolResult, onFailure: ({ detail }) => toolFailure(detail) }),
      Effect.map((result) =>
        revisionNamedBy(message) === statelessRevision ? statelessResult(result, message.method, version) : result,
      ),
      Effect.catchDefect(answerDefect(message.method)),
    )
  }
}

const decodeResult = Schema.decodeUnknownOption(
  Schema.Struct({
    content: Schema.Array(Schema.Struct({ text: Schema.String })),
    structuredContent: Schema.optionalKey(Schema.Unknown),
  }),
)

/** Calls a tool as a client would, and gives its object. */
export const callToolAt = <R>(answer: Answerer<R>, name: string, given: object): Effect.Effect<unknown, RpcError, R> =>
  Effect.flatMap(
    answer({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: given } }),
    (reply) => {
      const result = Option.getOrUndefined(decodeResult(reply))
      return result?.structuredContent === undefined
        ? rpcError("failed", result?.content[0]?.text ?? `${name} gave no result`)
        : Effect.succeed(result.structuredContent)
    },
  )
