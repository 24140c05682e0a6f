import type { Linkage } from "@glacis/domain/kernel/errors"
import { words } from "../design/format.ts"
import { conditionKinds } from "../firewall/rules/conditions.ts"

interface FieldError {
  readonly path: string
  readonly message: string
}

/** The body of a refusal, and its code. */
export interface Problem {
  readonly code?: string | null
  readonly detail?: string
  /** The malicious gate's word for `detail`. */
  readonly message?: string
  readonly errors?: ReadonlyArray<FieldError>
  readonly linkage?: Linkage
}

/** The fields that the console calls something else than the API does. */
const labels: ReadonlyMap<string, string> = new Map([
  ...Object.entries(conditionKinds).map(([name, { label }]) => [name, label] as const),
  ...Object.entries({
    decision_reason: "Reason",
    email: "E-mail",
    endpoint_topup: "Extra devices",
    expires_at: "End date",
    expires_days: "Days until it ends",
    ip_allowlist: "Allowed from",
    notifications: "Notify",
    org_id: "Organisation",
    purchased_seats: "Extra seats",
    purl: "Package URL",
    q: "Search",
    requested_seats: "More seats",
    scope_ref: "For",
    team_id: "Team",
    user_id: "User",
    device_id: "Device",
  }),
])

/** The schema library's wordings, which speak of types. */
const rewordings: ReadonlyArray<readonly [RegExp, string]> = [
  [/^Missing key$/, "fill this in"],
  [/^Expected a value with a length of at most (\d+)$/, "enter no more than $1 characters or items"],
  [/^Expected a value with a length of at least 1$/, "fill this in"],
  [/^Expected (a finite )?number$/, "enter a number"],
  [/^Expected an integer$/, "enter a whole number"],
  [/^Expected a value between (\S+) and (\S+)$/, "enter a number from $1 to $2"],
  [/^Expected a GUID$/, "this is not a valid id"],
  [/^Expected .+, but /, ""],
  [/^Expected /, "enter "],
]

/** `rules.8.conditions.min_cvss` is the field "CVSS at least" to whoever fills in the form. */
const describeField = ({ path, message }: FieldError): string => {
  const field = path.split(".").findLast((step) => !/^\d*$/.test(step))
  const rewording = rewordings.find(([pattern]) => pattern.test(message))
  const advice = rewording ? message.replace(...rewording) : message
  return field === undefined ? message : `${labels.get(field) ?? words(field)}: ${advice}`
}

/** The API begins some refusals with a code for programs, or sends the code alone. */
const withoutCode = (detail: string): string => {
  const [, code, rest] = /^([a-z]+(?:_[a-z]+)+)(?:: (.+))?$/s.exec(detail) ?? []
  if (code === undefined) return detail
  return rest === undefined ? words(code) : rest.charAt(0).toUpperCase() + rest.slice(1)
}

export const withRoleWords = (refusal: string): string =>
  refusal.replace(/\b(team|tenant|platform|global)_admin\b/g, "$1 admin")

/** A refusal in the console's words. */
export const describeProblem = ({ code, message, detail = message, errors = [] }: Problem): string | undefined => {
  if (errors.length > 0) return errors.map(describeField).join("; ")
  if (code === "no_such_feature") return "This feature is switched off"
  return detail && withRoleWords(withoutCode(detail))
}
