import { decodeText } from "@glacis/domain/kernel/decode-text"
import { CommandFailed } from "@glacis/library/command-failed"
import { Effect } from "effect"

export const readStandardInput = (maxBytes: number): Effect.Effect<string, CommandFailed> =>
  Effect.tryPromise({
    try: async () => {
      const chunks: Array<Buffer> = []
      let size = 0
      for await (const chunk of process.stdin) {
        size += chunk.length
        if (size > maxBytes) throw new Error(`it is larger than the limit of ${maxBytes} bytes`)
        chunks.push(chunk)
      }
      return decodeText(Buffer.concat(chunks))
    },
    catch: (error) =>
      new CommandFailed({ detail: `Cannot read standard input: ${error instanceof Error ? error.message : error}` }),
  })
