import { notify } from "@glacis/cli/terminal/output"
import type { Backend } from "@glacis/library/backend/backend"
import type { KeptFiles } from "@glacis/library/firewall/device/kept-files"
import { version } from "@glacis/library/version"
import { Clock, Effect } from "effect"
import { plural, toInstant } from "../../kernel/text.ts"
import type { ProxiedEcosystem } from "../proxy/ecosystems.ts"
import { getAgentPolicy, sendHeartbeat } from "./agent.ts"
import { listMalware, type MalwareReport } from "./malware-list.ts"

/** The longer the list, the rarer its download: 250,000 reports wait three and a half hours. */
const millisPerReport = 50

/** The calls that keep a device's copies current. `onChange` follows each renewal. */
export const upkeep = ({ call }: Backend, kept: KeptFiles, onChange: Effect.Effect<void>) => {
  let policyVersion: string | undefined
  let malware = { version: "", dueAt: 0 }

  const heartbeat = Effect.gen(function* () {
    const { policy_version } = yield* call(sendHeartbeat, { agent_version: version }, { repeatable: true })
    if (policy_version === policyVersion) return
    const policy = yield* call(getAgentPolicy, {})
    yield* kept.policy.write(policy)
    policyVersion = policy.version
    yield* onChange
    yield* notify(
      `Cached the policy: ${plural(policy.rules.length, "rule")}, ${plural(policy.entries.length, "entry", "entries")}`,
    )
  })

  const reportsOf = Effect.fnUntraced(function* (ecosystem: ProxiedEcosystem) {
    const reports: Array<MalwareReport> = []
    for (let after: string | null = ""; after !== null; ) {
      const page: typeof listMalware.output.Type = yield* call(listMalware, { ecosystem, after })
      reports.push(...page.items)
      after = page.next
    }
    return reports
  })

  const refreshMalware = Effect.gen(function* () {
    const now = yield* Clock.currentTimeMillis
    if (now < malware.dueAt) return
    // Past the last name: the version comes with no reports.
    const { version: current } = yield* call(listMalware, { ecosystem: "PyPI", after: "~ ~" })
    if (current === malware.version) return
    const [npm, PyPI] = [yield* reportsOf("npm"), yield* reportsOf("PyPI")]
    yield* kept.malware.write({ fetched_at: toInstant(now), npm, PyPI })
    malware = { version: current, dueAt: now + (npm.length + PyPI.length) * millisPerReport }
    yield* onChange
    yield* notify(`Cached ${plural(npm.length + PyPI.length, "malware report")}`)
  })

  return { heartbeat, refreshMalware }
}
