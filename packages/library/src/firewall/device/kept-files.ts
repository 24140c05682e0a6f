import { createHash } from "node:crypto"
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises"
import { join } from "node:path"
import { getAgentPolicy } from "@glacis/domain/firewall/endpoint/agent"
import { type KeptCopies, type KeptCopy, KeptMalware, NotKept } from "@glacis/domain/firewall/endpoint/device"
import { Effect, Schema } from "effect"

const keptFile = <Value>(folder: string, name: string, schema: Schema.Codec<Value, unknown>): KeptCopy<Value> => {
  const path = join(folder, name)
  return {
    read: Effect.tryPromise(() => readFile(path, "utf8")).pipe(
      Effect.flatMap(Schema.decodeEffect(Schema.fromJsonString(schema))),
      Effect.orElseSucceed(() => undefined),
    ),
    // A crash leaves the old content whole.
    write: (value: Value) =>
      Effect.tryPromise({
        try: async () => {
          await mkdir(folder, { recursive: true, mode: 0o700 })
          await writeFile(`${path}.new`, JSON.stringify(value), { flush: true })
          await rename(`${path}.new`, path)
        },
        catch: (error) => new NotKept({ detail: `Cannot write ${path}: ${error}` }),
      }),
  }
}

/** The copies belong to one key, so a device that is enrolled anew starts afresh. */
export const keptFiles = (dataDir: string, agentKey: string): KeptCopies => {
  const folder = join(dataDir, "endpoint", createHash("sha256").update(agentKey).digest("hex").slice(0, 16))
  return {
    policy: keptFile(folder, "policy.json", getAgentPolicy.output),
    malware: keptFile(folder, "malware.json", KeptMalware),
    discard: Effect.ignore(Effect.tryPromise(() => rm(folder, { recursive: true, force: true }))),
  }
}
