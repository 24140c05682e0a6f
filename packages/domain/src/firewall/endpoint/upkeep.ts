import { Clock, Duration, Effect } from "effect"
import { plural, toInstant } from "../../kernel/text.ts"
import { byEcosystem, type ProxiedEcosystem } from "../proxy/ecosystems.ts"
import type { DeviceServer, EnrolledDevice } from "./device.ts"
import type { MalwarePage, MalwareReport } from "./malware-list.ts"
import type { ServerLink } from "./server-link.ts"

/** The longer the list, the rarer its download: 250,000 reports wait three and a half hours. */
const millisPerReport = 50

const secondsWhileAway = 10

/** Sorts after every name, so its page has the list's version and no reports. */
const pastLastName = "~ ~"

const reportsOf = Effect.fnUntraced(function* (server: DeviceServer, ecosystem: ProxiedEcosystem) {
  const reports: Array<MalwareReport> = []
  for (let after: string | null = ""; after !== null; ) {
    const page: MalwarePage = yield* server.malwarePage(ecosystem, after)
    reports.push(...page.items)
    after = page.next
  }
  return reports
})

export interface Upkeep {
  readonly intervalSeconds: number
  /** Follows each renewal of a copy. */
  readonly onChange: Effect.Effect<void>
}

/** Sends heartbeats and keeps the device's copies current, until it is interrupted. */
export const keepInTouch = (
  { server, kept, notify }: EnrolledDevice,
  link: ServerLink,
  { intervalSeconds, onChange }: Upkeep,
): Effect.Effect<never> => {
  let policyVersion: string | undefined
  let malware = { version: "", dueAt: 0 }

  const heartbeat = Effect.gen(function* () {
    if ((yield* server.heartbeat) === policyVersion) return
    const policy = yield* server.policy
    yield* kept.policy.write(policy)
    policyVersion = policy.version
    yield* onChange
    yield* notify(
      `Cached the policy: ${plural(policy.rules.length, "rule")}, ${plural(policy.entries.length, "entry", "entries")}`,
    )
  })

  const renewMalware = Effect.gen(function* () {
    const now = yield* Clock.currentTimeMillis
    if (now < malware.dueAt) return
    const { version } = yield* server.malwarePage("PyPI", pastLastName)
    if (version === malware.version) return
    const reports = yield* Effect.all(byEcosystem((ecosystem) => reportsOf(server, ecosystem)))
    const count = Object.values(reports).reduce((sum, { length }) => sum + length, 0)
    yield* kept.malware.write({ fetched_at: toInstant(now), ...reports })
    malware = { version, dueAt: now + count * millisPerReport }
    yield* onChange
    yield* notify(`Cached ${plural(count, "malware report")}`)
  }).pipe(Effect.catch(({ detail }) => notify(`warning: the malware list is not renewed: ${detail}`)))

  return Effect.forever(
    Effect.gen(function* () {
      yield* link.check(heartbeat)
      if (link.isOnline()) yield* renewMalware
      const seconds = link.isOnline() ? intervalSeconds : Math.min(intervalSeconds, secondsWhileAway)
      yield* Effect.sleep(Duration.seconds(seconds))
    }),
  )
}
