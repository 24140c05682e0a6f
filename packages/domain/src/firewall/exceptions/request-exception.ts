import { Array as Arrays, Effect, Result, Schema } from "effect"
import { type Member, memberOf } from "../../kernel/access/caller.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { Conflict, Forbidden, invalidField, Refused } from "../../kernel/errors.ts"
import { Optional, Text } from "../../kernel/text.ts"
import { Scope } from "../../policy/cascade.ts"
import { TargetKind } from "../../policy/facts/facts.ts"
import { ExpiryDays, namedOrAny, type ScopeKey } from "../allowlist/entry.ts"
import { ExactName, ExactVersion } from "../allowlist/entry-input.ts"
import { holdersAmong } from "../allowlist/holders.ts"
import { resolveSubject, subjectKey } from "../allowlist/subject.ts"
import { announceRequest } from "./announce.ts"
import { ExceptionRequest, exceptionUsers } from "./exception.ts"
import { ExceptionStore } from "./exception-store.ts"

const defaultExpiryDays = 90

/** A requester can ask only for a scope that includes them: themselves, their team or the organisation. */
const ownScopeRef = Effect.fnUntraced(function* ({ userId, teams }: Member, scope: Scope, named: string | null) {
  if (scope === "endpoint") return yield* new Forbidden({ detail: "Endpoint scope cannot be requested" })
  if (scope !== "team") return scope === "user" ? userId : null
  const [team, another] = teams.filter(({ teamId }) => named === null || teamId === named)
  if (team === undefined) return yield* new Forbidden({ detail: "Team scope is for a team that you belong to" })
  if (another !== undefined) return yield* new Refused({ detail: "You are on several teams. Name one in scope_ref." })
  return team.teamId
})

/**
 * A request on behalf of a build's account or a device. Those cannot ask for themselves, and an exception for the
 * person who reads their log would not apply to them.
 */
const beneficiaryOf = Effect.fnUntraced(function* ({ orgId }: Member, named: string, scope: Scope | null | undefined) {
  if (scope) return yield* invalidField("scope", "Expected either this or on_behalf_of")
  const findHolder = yield* holdersAmong(orgId, [named])
  const [found] = Arrays.getSuccesses(
    (["user", "endpoint"] as const).map((at) =>
      Result.map(findHolder(at, named), (id) => ({ scope: at, scope_ref: id })),
    ),
  )
  const detail = `"${named}" names no one user or device of this organisation. Sign in to the server that refused it.`
  return found ?? (yield* new Refused({ detail }))
})

export const requestException = useCase({
  name: "requestException",
  summary: "Ask for a package to be allowed",
  policy: exceptionUsers,
  input: Schema.Struct({
    package_name: ExactName,
    package_version: Optional(ExactVersion),
    ecosystem: Optional(Text(64)),
    target_kind: Optional(TargetKind),
    scope: Optional(Scope),
    scope_ref: Optional(Text(128)),
    on_behalf_of: Optional(Text(254)).annotateKey({ description: "The user or device to ask for, by id or name" }),
    reason: Text(2000),
    audit_log_id: Optional(Text(64)),
    requested_expiry_days: Optional(ExpiryDays),
  }),
  output: ExceptionRequest,
  run: Effect.fnUntraced(function* (input, { caller, flags }) {
    const member = yield* memberOf(caller)
    const reason = input.reason.trim()
    if (reason === "") return yield* new Refused({ detail: "The reason must not be blank" })
    const exceptionStore = yield* ExceptionStore
    const [scope, another] = [input.scope ?? "user", namedOrAny(input.on_behalf_of)]
    const whom: ScopeKey =
      another === null
        ? { scope, scope_ref: yield* ownScopeRef(member, scope, namedOrAny(input.scope_ref?.toLowerCase())) }
        : yield* beneficiaryOf(member, another, input.scope)
    const subject = yield* resolveSubject({
      package_name: input.package_name.trim(),
      version: namedOrAny(input.package_version),
      ecosystem: namedOrAny(input.ecosystem),
      target_kind: input.target_kind ?? "package",
    })
    const created = yield* exceptionStore.create({
      tenant_id: member.orgId,
      user_id: member.userId,
      package_name: subject.package_name,
      package_version: subject.version,
      ecosystem: subject.ecosystem,
      subject: subjectKey(subject),
      target_kind: subject.target_kind,
      ...whom,
      reason,
      audit_log_id: input.audit_log_id ?? null,
      requested_expiry_days: input.requested_expiry_days ?? defaultExpiryDays,
    })
    if (created === undefined) {
      return yield* new Conflict({ detail: "A request for this package and scope is pending already" })
    }
    if (flags.has("enable_firewall_webhook_notifications")) yield* announceRequest(created.id)
    return created
  }),
})
