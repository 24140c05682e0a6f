/** The allowlist and its requests, written as plainly as the manual puts them. Days are its unit of time. */

export const releases = [
  { name: "evil", version: "1.0.1", byRules: "block" },
  { name: "evil", version: "1.0.0", byRules: "allow" },
  { name: "exploited", version: "1.0.0", byRules: "require_approval" },
  { name: "exploited", version: "2.0.0", byRules: "allow" },
]

/** Each person's scopes, narrowest first. Lea leads the team. */
export const cascades = { ada: ["ada", "org"], lea: ["lea", "team", "org"], dev: ["dev", "team", "org"] }

const isMalware = ({ name, version }) => name === "evil" && version === "1.0.1"

export class Model {
  today = 0
  entries = []
  requests = []
  /** The scopes that the last step wrote to. */
  written = []

  write({ days, ...entry }) {
    if (entry.verdict === "allow" && entry.name === "evil" && entry.version === null) return "Refused"
    if (entry.verdict === "allow" && isMalware(entry) && !entry.ack) return "NeedsAcknowledgement"
    this.entries.push({ ...entry, ends: days === 0 ? Number.POSITIVE_INFINITY : this.today + days })
    this.written.push(entry.scope)
    return "ok"
  }

  /** A row that repeats an entry is passed over. */
  import(row) {
    const ends = row.days === 0 ? Number.POSITIVE_INFINITY : this.today + row.days
    const acknowledged = (entry) => entry.verdict === "allow" && isMalware(entry) && entry.ack
    const repeats = (entry) =>
      entry.ends === ends &&
      ["name", "version", "scope", "verdict", "floor"].every((field) => entry[field] === row[field]) &&
      (acknowledged(entry) || !acknowledged(row))
    return this.entries.some(repeats) ? "skipped" : this.write(row)
  }

  remove(index, forced) {
    if (this.entries[index].floor && !forced) return "Forbidden"
    this.written.push(this.entries.splice(index, 1)[0].scope)
    return "ok"
  }

  request({ by, level, name, version }) {
    if (level === "team" && by === "ada") return "Forbidden"
    const scope = level === "user" ? by : level
    const same = (other) => other.pending && other.name === name && other.version === version && other.scope === scope
    if (this.requests.some(same)) return "Conflict"
    this.requests.push({ by, name, version, scope, pending: true })
    return "ok"
  }

  decide(index, { by, approve, ack, days }) {
    const request = this.requests[index]
    const leads = by === "lea" && request.by === "dev"
    if (by !== "ada" && by !== request.by && !leads) return "NotFound"
    if (by !== "ada" && !(leads && request.scope !== "org")) return "Forbidden"
    if (!request.pending) return "Conflict"
    const { name, version, scope } = request
    const allow = { name, version, scope, verdict: "allow", floor: false, ack, days }
    if (approve && this.deciding(request.by, allow, [allow]) === "block") return "Refused"
    const outcome = approve ? this.write(allow) : "ok"
    request.pending = outcome !== "ok"
    return outcome
  }

  effective(person) {
    return this.entries.filter(({ scope, ends }) => cascades[person].includes(scope) && ends > this.today)
  }

  action(person, release) {
    return this.deciding(person, release) ?? release.byRules
  }

  /** What the entries say, with some that are only proposed. */
  deciding(person, release, proposed = []) {
    const fitting = [...this.effective(person), ...proposed].filter(
      ({ name, version }) => name === release.name && [null, release.version].includes(version),
    )
    const groups = [
      fitting.filter(({ floor }) => floor),
      ...cascades[person].flatMap((level) => [
        fitting.filter(({ scope, version }) => scope === level && version !== null),
        fitting.filter(({ scope }) => scope === level),
      ]),
    ]
    const deciding = groups.find((group) => group.length > 0)
    if (deciding === undefined) return undefined
    return deciding.some(({ verdict }) => verdict === "block") ? "block" : "allow"
  }
}
