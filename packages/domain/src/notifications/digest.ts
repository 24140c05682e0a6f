import { Array as Arrays, Struct } from "effect"
import { strengthOf } from "../policy/action.ts"
import type { Notice, VerdictNotice } from "./notice.ts"

/** Slack shows 50 blocks, and an approval's buttons take two. */
const listedVerdicts = 20

/** One notice for the verdicts of a call. */
export const digestOf = (notices: Arrays.NonEmptyReadonlyArray<VerdictNotice>): Notice => {
  const [first] = notices
  if (notices.length === 1) return first
  const verdicts = notices.map(({ data }) => data).sort((a, b) => strengthOf(b.action) - strengthOf(a.action))
  const counts = Arrays.dedupe(verdicts.map(({ action }) => action)).map((action) => ({
    action,
    count: verdicts.filter((verdict) => verdict.action === action).length,
  }))
  const origin = Struct.pick(first.data, ["org_id", "user_id", "device_id", "build_context"])
  return { type: "firewall.digest", data: { ...origin, counts, gravest: verdicts.slice(0, listedVerdicts) } }
}
