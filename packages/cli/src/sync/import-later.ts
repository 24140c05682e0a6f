import { spawn } from "node:child_process"
import { resolve } from "node:path"
import type { Settings } from "@glacis/library/settings/settings"
import { Effect } from "effect"
import { notify } from "../terminal/output.ts"

/** A pipeline's job ends with its processes, and may be copying the data directory into a cache by then. */
const isPipeline = ({ environment }: Settings): boolean => !/^(|0|false)$/i.test(environment.CI ?? "")

/** Has a `glacis sync` of its own import the archives that a verdict did not wait for. */
export const importLater = (settings: Settings, sources: ReadonlyArray<string>): Effect.Effect<void> => {
  const names = sources.join(" ")
  if (isPipeline(settings))
    return notify(`Indexed the archive of ${names}. Only other commands need it imported: \`glacis sync ${names}\`.`)
  const dataDir = resolve(settings.dataDir)
  const start = Effect.sync(() =>
    spawn(process.execPath, [...process.argv.slice(1, 2), "sync", ...sources, "--data-dir", dataDir], {
      detached: true,
      stdio: "ignore",
    })
      // The next scan that finds the source due starts another.
      .on("error", () => undefined)
      .unref(),
  )
  return Effect.andThen(start, notify(`The import of ${names} goes on in the background: see \`glacis status\`.`))
}
