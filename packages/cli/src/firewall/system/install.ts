import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"
import {
  type Installation,
  installationPath,
  readInstallation,
  restored,
} from "@glacis/adapters-installers/settings/user-files"
import { deviceProxy, planSettings } from "@glacis/adapters-installers/system/plan-settings"
import { serviceSteps, type UnitKind, unitFor } from "@glacis/adapters-installers/system/service-unit"
import { editFile } from "@glacis/adapters-installers/system/tool-files"
import type { Environment } from "@glacis/domain/kernel/environment"
import { CommandFailed } from "@glacis/library/command-failed"
import type { Settings } from "@glacis/library/settings/settings"
import { Effect } from "effect"
import { notify, print } from "../../terminal/output.ts"

const attempt = <A>(path: string, action: () => A): Effect.Effect<A, CommandFailed> =>
  Effect.try({ try: action, catch: (error) => new CommandFailed({ detail: `Cannot change ${path}: ${error}` }) })

/** Strictly, since text that was decoded by guesswork could not be written back as it was. */
const read = (path: string): Effect.Effect<string | undefined, CommandFailed> =>
  attempt(path, () =>
    existsSync(path)
      ? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path))
      : undefined,
  )

/** In place, since such files are often links into a repository of dotfiles. */
const write = (path: string, text: string): Effect.Effect<void, CommandFailed> =>
  attempt(path, () => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    writeFileSync(path, text, { mode: 0o600, flush: true })
  })

const undo = Effect.fnUntraced(function* (environment: Environment) {
  const [record, installation] = [installationPath(environment), readInstallation(environment)]
  if (installation === undefined) {
    if (!existsSync(record)) return []
    return yield* new CommandFailed({ detail: `${record} is damaged. Restore your settings by hand, and delete it.` })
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

export interface InstallOptions {
  readonly port: number
  readonly unit: UnitKind
  readonly failOpen: boolean
}

export const install = Effect.fnUntraced(function* (
  settings: Settings,
  { port, unit: kind, failOpen }: InstallOptions,
) {
  const { environment } = settings
  const origin = `http://127.0.0.1:${port}`
  const proxy = yield* deviceProxy(settings)
  const { files, swapsIn, unguardable } = planSettings(environment, origin, proxy)
  if (unguardable.length > 0 && !failOpen) {
    const causes = unguardable.join("; ")
    return yield* new CommandFailed({
      detail: `Some downloads would bypass Glacis: ${causes}. Nothing was changed. To install all the same, add --fail-open.`,
    })
  }
  yield* undo(environment)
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
    Effect.tapError(() => Effect.ignore(undo(environment))),
  )

  for (const { path } of planned) yield* notify(`Changed ${path}`)
  for (const cause of unguardable) yield* notify(`warning: failing open, so some downloads bypass Glacis: ${cause}`)
  yield* notify(`Installs now fail unless \`glacis system\` runs. ${serviceSteps[kind].start}`)
  yield* print(unitFor(kind, [process.execPath, process.argv[1] ?? "glacis", "system"], environment))
}, Effect.scoped)

export const uninstall = Effect.fnUntraced(function* ({ environment }: Settings, kind: UnitKind) {
  const files = yield* undo(environment)
  for (const { path } of files) yield* notify(`Restored ${path}`)
  yield* notify(files.length === 0 ? "Nothing was installed." : `To stop the service: ${serviceSteps[kind].stop}`)
})
