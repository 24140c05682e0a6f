import { randomBytes } from "node:crypto"
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Effect, Redacted } from "effect"
import { CommandFailed } from "../command-failed.ts"
import type { Settings } from "../settings/settings.ts"

/** Linked into place, so that of two first starts both read the same, whole secret. */
const storedSecret = (dataDir: string, first: string): string => {
  const file = join(dataDir, "secret")
  if (!existsSync(file)) {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 })
    const draft = `${file}.${process.pid}`
    writeFileSync(draft, first, { mode: 0o600, flush: true })
    try {
      linkSync(draft, file)
    } catch (error) {
      if (!existsSync(file)) throw error
    } finally {
      rmSync(draft)
    }
  }
  return readFileSync(file, "utf8").trim()
}

/** `first` is what a data directory that has no secret yet is given. */
export const secretOf = (
  { secret, databaseUrl, dataDir }: Settings,
  first = randomBytes(32).toString("hex"),
): Effect.Effect<Redacted.Redacted, CommandFailed> => {
  if (secret !== undefined) return Effect.succeed(secret)
  if (databaseUrl !== undefined) {
    return Effect.fail(
      new CommandFailed({
        detail: "GLACIS_SECRET is required with PostgreSQL: give every replica the same long random text",
      }),
    )
  }
  return Effect.try({
    try: () => Redacted.make(storedSecret(dataDir, first)),
    catch: (error) => new CommandFailed({ detail: `Cannot use the data directory ${dataDir}: ${error}` }),
  })
}
