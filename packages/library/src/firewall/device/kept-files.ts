import { createHash } from "node:crypto"
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises"
import { join } from "node:path"
import { getAgentPolicy } from "@glacis/domain/firewall/endpoint/agent"
import { MalwareReport } from "@glacis/domain/firewall/endpoint/malware-list"
import { Effect, Schema } from "effect"
import { CommandFailed } from "../../command-failed.ts"

const Reports = Schema.Array(MalwareReport)

const KeptMalware = Schema.Struct({ fetched_at: Schema.String, npm: Reports, PyPI: Reports })
export type KeptMalware = typeof KeptMalware.Type

const keptFile = <Value>(folder: string, name: string, schema: Schema.Codec<Value, unknown>) => {
  const path = join(folder, name)
  return {
    /** A damaged file counts as none. */
    read: Effect.tryPromise(() => readFile(path, "utf8")).pipe(
      Effect.flatMap(Schema.decodeEffect(Schema.fromJsonString(schema))),
      Effect.orElseSucceed(() => undefined),
    ),
    /** A crash leaves the old content whole. */
    write: (value: Value) =>
      Effect.tryPromise({
        try: async () => {
          await mkdir(folder, { recursive: true, mode: 0o700 })
          await writeFile(`${path}.new`, JSON.stringify(value), { flush: true })
          await rename(`${path}.new`, path)
        },
        catch: (error) => new CommandFailed({ detail: `Cannot write ${path}: ${error}` }),
      }),
  }
}

/** What a device keeps of its server. It belongs to one key, so a device that is enrolled anew starts afresh. */
export const keptFiles = (dataDir: string, agentKey: string) => {
  const folder = join(dataDir, "endpoint", createHash("sha256").update(agentKey).digest("hex").slice(0, 16))
  return {
    policy: keptFile(folder, "policy.json", getAgentPolicy.output),
    malware: keptFile(folder, "malware.json", KeptMalware),
    discard: Effect.ignore(Effect.tryPromise(() => rm(folder, { recursive: true, force: true }))),
  }
}

export type KeptFiles = ReturnType<typeof keptFiles>
