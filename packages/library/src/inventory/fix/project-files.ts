import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { resolve } from "node:path"
import { toManifestText } from "@glacis/adapters-formats/inventory/fix/manifest-text"
import { maxLockfileBytes } from "@glacis/domain/inventory/file-limit"
import { Effect, Result } from "effect"
import { CommandFailed } from "../../command-failed.ts"
import { causeOf } from "../read-files.ts"

const bytesOf = (path: string): Buffer | undefined => {
  if (!existsSync(path)) return undefined
  const stats = statSync(path)
  if (!stats.isFile() || stats.size > maxLockfileBytes) throw new Error("no file within the limit on size")
  return readFileSync(path)
}

/** Empty for a file that is missing or cannot be read, which the scan has reported if it matters. */
export const textOf = (path: string): string =>
  toManifestText(Result.getOrUndefined(Result.try(() => bytesOf(path))) ?? new Uint8Array()).text

/** Writes in place, so that a file keeps its owner, its mode and the links to it. */
export const rewrite = (path: string, edit: (text: string) => string): Effect.Effect<void, CommandFailed> =>
  Effect.try({
    try: () => {
      const { text, encode } = toManifestText(bytesOf(path) ?? new Uint8Array())
      const edited = edit(text)
      if (edited !== text) writeFileSync(path, encode(edited))
    },
    catch: (error) => new CommandFailed({ detail: `Cannot change ${path}: ${String(error)}` }),
  })

const putBack = (path: string, bytes: Buffer | undefined): void => {
  if (bytes === undefined) rmSync(path, { force: true })
  else if (!existsSync(path) || !bytes.equals(readFileSync(path))) writeFileSync(path, bytes)
}

const endingSignals = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const

/** A signal interrupts the change instead of ending the process, and a second one waits for the files too. */
const untilSignal = <A, E, R>(change: (signalled: Effect.Effect<never>) => Effect.Effect<A, E, R>) =>
  Effect.suspend(() => {
    let onSignal = (): void => undefined
    const signalled = new Promise<void>((resolve) => {
      onSignal = () => resolve()
    })
    for (const signal of endingSignals) process.on(signal, onSignal)
    const stopListening = Effect.sync(() => {
      for (const signal of endingSignals) process.off(signal, onSignal)
    })
    return Effect.ensuring(
      change(
        Effect.andThen(
          Effect.promise(() => signalled),
          Effect.interrupt,
        ),
      ),
      stopListening,
    )
  })

/** Unless `change` succeeds, each of these files is afterwards as it was, or missing as it was. */
export const allOrNothing = Effect.fnUntraced(function* <A, E, R>(
  paths: ReadonlyArray<string>,
  change: Effect.Effect<A, E, R>,
) {
  const originals = yield* Effect.forEach(new Set(paths.map((path) => resolve(path))), (path) =>
    Effect.try({
      try: () => [path, bytesOf(path)] as const,
      catch: (error) => new CommandFailed({ detail: `${path} ${causeOf(error)}` }),
    }),
  )
  const restore = Effect.suspend(() => {
    const lost = originals.filter(([path, bytes]) => Result.isFailure(Result.try(() => putBack(path, bytes))))
    return lost.length === 0 ? Effect.void : Effect.die(`Could not put back ${lost.map(([path]) => path).join(", ")}`)
  })
  return yield* untilSignal((signalled) => Effect.onError(Effect.raceFirst(change, signalled), () => restore))
})
