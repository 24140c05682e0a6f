import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import { Effect } from "effect"
import { InstallerFailed } from "../installer-failed.ts"
import { type Installation, installationPath, readInstallation, restored } from "../settings/user-files.ts"
import type { SettingsPlan } from "./plan-settings.ts"
import { editFile } from "./tool-files.ts"

const attempt = <A>(path: string, action: () => A): Effect.Effect<A, InstallerFailed> =>
  Effect.try({ try: action, catch: (error) => new InstallerFailed({ detail: `Cannot change ${path}: ${error}` }) })

/** Strictly, since text that was decoded by guesswork could not be written back as it was. */
const read = (path: string): Effect.Effect<string | undefined, InstallerFailed> =>
  attempt(path, () =>
    existsSync(path)
      ? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path))
      : undefined,
  )

/** In place, since such files are often links into a repository of dotfiles. */
const write = (path: string, text: string): Effect.Effect<void, InstallerFailed> =>
  attempt(path, () => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    writeFileSync(path, text, { mode: 0o600, flush: true })
  })

/** Takes back what `applySettings` did. Gives the files that it had changed. */
export const restoreSettings = Effect.fnUntraced(function* (environment: Environment) {
  const [record, installation] = [installationPath(environment), readInstallation(environment)]
  if (installation === undefined) {
    if (!existsSync(record)) return []
    return yield* new InstallerFailed({ detail: `${record} is damaged. Restore your settings by hand, and delete it.` })
  }
  for (const file of installation.files) {
    const current = yield* read(file.path)
    const text = restored(current ?? "", installation, file)
    if (file.created && text.trim() === "") yield* attempt(file.path, () => rmSync(file.path, { force: true }))
    else if (current !== undefined && text !== current) yield* write(file.path, text)
  }
  yield* attempt(record, () => rmSync(record))
  return installation.files
})

/** Points the user's settings at the proxy on `port`, in place of any earlier installation. */
export const applySettings = Effect.fnUntraced(function* (
  environment: Environment,
  port: number,
  { files, swapsIn }: SettingsPlan,
) {
  yield* restoreSettings(environment)
  const planned = yield* Effect.forEach(files, (file) =>
    Effect.map(read(file.path), (text) => ({
      path: file.path,
      created: text === undefined,
      ...editFile(text ?? "", file, swapsIn(file.path)),
    })),
  )
  // The record comes first, so that whatever was done before a failure can be undone.
  const installation: Installation = { port, files: planned.map(({ text: _, ...file }) => file) }
  yield* write(installationPath(environment), `${JSON.stringify(installation, null, 2)}\n`)
  yield* Effect.forEach(planned, ({ path, text }) => write(path, text)).pipe(
    Effect.tapError(() => Effect.ignore(restoreSettings(environment))),
  )
})
