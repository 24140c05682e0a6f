import { serverLink, type Trouble } from "@glacis/domain/firewall/endpoint/server-link"
import { toInstant } from "@glacis/domain/kernel/text"
import { Action, refuses } from "@glacis/domain/policy/action"
import { Clock, Effect, Exit, Latch, Predicate } from "effect"
import { type Backend, type BackendError, ServerDown } from "../../backend/backend.ts"
import type { Settings } from "../../settings/settings.ts"
import { catchUp, hasUndelivered } from "./catch-up.ts"
import { type DeviceFolders, deviceFolders, hasCopy, removeCopy, stampOf } from "./kept-copy.ts"
import { openStandIn, servedByCopy } from "./stand-in.ts"

/** What answers in another's words than Glacis's, as a captive portal does, is a `CommandFailed`. */
const troubleOf = ({ _tag }: BackendError): Trouble => {
  if (_tag === "Unauthenticated") return "revoked"
  return _tag === "ServerDown" || _tag === "CommandFailed" ? "outage" : "refusal"
}

const usualPatienceSeconds = 10
const packagesPerSecond = 500

/** A network that swallows calls would otherwise hold each for minutes. */
export const inTime = <A, E>(call: Effect.Effect<A, E>, packages = 0): Effect.Effect<A, E | ServerDown> => {
  const seconds = usualPatienceSeconds + Math.floor(packages / packagesPerSecond)
  return Effect.timeoutOrElse(call, {
    duration: seconds * 1000,
    orElse: () => Effect.fail(new ServerDown({ detail: `It gave no answer in ${seconds} seconds` })),
  })
}

const listsIn = (value: unknown, fields: ReadonlyArray<string>): ReadonlyArray<unknown> =>
  fields.flatMap((field) => (Predicate.hasProperty(value, field) && Array.isArray(value[field]) ? value[field] : []))

const refusesAny = (reply: unknown): boolean =>
  listsIn(reply, ["verdicts", "results", "rulings"]).some(
    (verdict) =>
      Predicate.hasProperty(verdict, "action") &&
      Action.literals.some((action) => action === verdict.action && refuses(action)),
  )

/** Undefined while the device has no copy. */
export const awayNotice = (folders: DeviceFolders): string | undefined => {
  const stamp = stampOf(folders)
  return stamp && `the server is out of reach, so this device judges by its copy of ${toInstant(stamp.currentAt)}`
}

export interface Enrolment {
  /** Called with `agentKey`. */
  readonly server: Backend
  readonly url: string
  readonly agentKey: string
  readonly notify: (line: string) => Effect.Effect<void>
}

/** A backend that asks the server, and while that is out of reach gives the same verdicts from the device's copy. */
export const openDevice = Effect.fnUntraced(function* (
  settings: Settings,
  { server, url, agentKey, notify }: Enrolment,
) {
  const folders = deviceFolders(settings.dataDir, agentKey)
  const standIn = yield* openStandIn(settings, folders, url)
  /** Opened when the server may know something that the copy should not be without. */
  const wake = Latch.makeUnsafe()
  const link = serverLink({
    troubleOf,
    onAway: ({ detail }) =>
      Effect.andThen(
        standIn.reopen,
        Effect.suspend(() => notify(`warning: ${awayNotice(folders) ?? "the server is out of reach"}. ${detail}`)),
      ),
    onBack: Effect.all([notify("The server answers again"), standIn.reopen, wake.open], { discard: true }),
    onRevoked: Effect.all([removeCopy(folders), standIn.reopen, notify("The key is revoked, so the copy is deleted")], {
      discard: true,
    }),
  })
  const noteRefusals = (reply: unknown) => (refusesAny(reply) ? wake.open : Effect.void)

  const backend: Backend = {
    ...server,
    call: (useCase, input, options) => {
      const served = servedByCopy(useCase)
      const fromServer = server.call(useCase, input, options)
      if (served === undefined) return fromServer
      const packages = listsIn(input, ["packages", "releases"]).length
      return link.ask(Effect.tap(inTime(fromServer, packages), noteRefusals), (outage) =>
        Effect.catchTag(standIn.call(served, useCase, input), "ServerDown", ({ detail }) =>
          Effect.fail(new ServerDown({ detail: `${outage.detail}. ${detail}` })),
        ),
      )
    },
  }
  return { backend, link, folders, wake }
})

const renewAfterMillis = 60_000
const longestCatchUp = "10 seconds"

/**
 * For a command on an enrolled device, where `glacis system` may not run. Before it ends, a command that got verdicts
 * from the server renews a copy that is over a minute old, or that may lack what the server has just refused.
 */
export const deviceBackend = Effect.fnUntraced(function* (settings: Settings, enrolment: Enrolment) {
  const { server, agentKey, notify } = enrolment
  if (!hasCopy(deviceFolders(settings.dataDir, agentKey))) return server
  const { backend, link, folders, wake } = yield* openDevice(settings, enrolment)
  let hasJudged = false

  const renewIfDue = Effect.gen(function* () {
    const age = (yield* Clock.currentTimeMillis) - (stampOf(folders)?.currentAt ?? 0)
    if (Math.abs(age) < renewAfterMillis && !wake.isOpen() && !hasUndelivered(folders)) return
    const { isCurrent } = yield* catchUp(server, folders, { mayDownload: false })
    if (!isCurrent) yield* notify("warning: this device's copy has to be downloaded again: run `glacis system refresh`")
  }).pipe(
    // Each page of changes is kept, so the next command goes on from there.
    Effect.timeoutOption(longestCatchUp),
    Effect.interruptible,
    Effect.catch(({ detail }) => notify(`warning: this device's copy is not renewed: ${detail}`)),
  )
  yield* Effect.addFinalizer((exit) =>
    hasJudged && link.isOnline() && Exit.isSuccess(exit) ? renewIfDue : Effect.void,
  )

  const noting: Backend = {
    ...backend,
    call: (useCase, input, options) => {
      hasJudged ||= servedByCopy(useCase) !== undefined
      return backend.call(useCase, input, options)
    },
  }
  return noting
})
