import { allowlistVersion, effectiveAllowlist } from "@glacis/domain/firewall/allowlist/effective-policy"
import { importEntries } from "@glacis/domain/firewall/allowlist/import/import-entries"
import { addEntry, deleteEntry, listEntries } from "@glacis/domain/firewall/allowlist/manage-entries"
import { evaluatePackages } from "@glacis/domain/firewall/evaluate"
import { approveException, rejectException } from "@glacis/domain/firewall/exceptions/decide-exception"
import { requestException } from "@glacis/domain/firewall/exceptions/request-exception"
import { decodeInput } from "@glacis/domain/kernel/access/input"
import { Clock, Effect } from "effect"
import fc from "fast-check"
import { expect, it } from "vitest"
import { cascades, Model, releases } from "./model.ts"
import { app, company } from "./world.ts"

const people = Object.keys(cascades)

const subject = { name: fc.constantFrom("evil", "exploited"), version: fc.constantFrom(null, "1.0.0", "1.0.1") }
const terms = { ack: fc.boolean(), days: fc.constantFrom(0, 1, 3) }
const entry = fc.record({
  ...subject,
  ...terms,
  scope: fc.constantFrom("org", "team", ...people),
  verdict: fc.constantFrom("allow", "block"),
  floor: fc.constantFrom(false, false, false, true),
})
const by = fc.constantFrom(...people)

const step = (kind, weight, fields) => ({ weight, arbitrary: fc.record({ kind: fc.constant(kind), ...fields }) })

const steps = fc.oneof(
  step("write", 3, { entry }),
  step("import", 1, { entries: fc.array(entry, { maxLength: 4 }) }),
  step("remove", 1, { pick: fc.nat(), forced: fc.boolean() }),
  step("wait", 1, { days: fc.constantFrom(1, 2) }),
  step("request", 3, { ...subject, by, level: fc.constantFrom("user", "team", "org") }),
  step("decide", 4, { ...terms, by, pick: fc.nat(), approve: fc.constantFrom(true, true, false) }),
)

/** A new tenant, and a way to run use cases in it on the model's day. */
const openTenant = async (model) => {
  const { org, team, admin, person } = await company()
  const member = (user, role, teamRole) => ({
    userId: user.id,
    orgId: org.id,
    role,
    tier: "enterprise",
    orgTier: "enterprise",
    teams: teamRole ? [{ teamId: team, role: teamRole }] : [],
  })
  const members = {
    ada: member(admin, "tenant_admin"),
    root: member(admin, "global_admin"),
    lea: member(await person({ teams: { [team]: "team_admin" } }), "member", "team_admin"),
    dev: member(await person({ teams: { [team]: "member" } }), "member", "member"),
  }
  const start = Date.now()
  const clock = Object.create(await app.run(Clock.Clock), {
    currentTimeMillis: { value: Effect.sync(() => start + model.today * 86_400_000) },
  })
  const call = (name, useCase, input) => {
    const caller = { kind: "session", audience: "enterprise", address: "test", member: members[name] }
    return decodeInput(useCase.input, input).pipe(
      Effect.flatMap((decoded) => useCase.run(decoded, { caller, flags: new Set() })),
      Effect.match({
        onSuccess: (reply) => ({ ...reply, outcome: "ok" }),
        onFailure: ({ _tag }) => ({ outcome: _tag }),
      }),
      Effect.provideService(Clock.Clock, clock),
      app.run,
    )
  }
  const toInput = ({ name, version, scope, verdict, floor, ack, days }) => ({
    package_name: name,
    version,
    ecosystem: "npm",
    verdict,
    overridable: !floor,
    malicious_override_ack: ack,
    expires_days: days,
    scope: scope in members ? "user" : scope,
    scope_ref: members[scope]?.userId ?? team,
  })
  return { call, toInput, requestIds: [] }
}

/** Each takes one step in both worlds, and gives the real outcome and the model's. */
const perform = {
  write: async ({ call, toInput }, model, { entry }) => [
    (await call("ada", addEntry, toInput(entry))).outcome,
    model.write(entry),
  ],
  import: async ({ call, toInput }, model, { entries }) => [
    (await call("ada", importEntries, { entries: entries.map(toInput) })).imported,
    entries.filter((entry) => model.import(entry) === "ok").length,
  ],
  remove: async ({ call }, model, { pick, forced }) => {
    if (model.entries.length === 0) return []
    const index = pick % model.entries.length
    const { entry_id } = (await call("ada", listEntries, { limit: 200 })).items.at(-1 - index)
    return [
      (await call(forced ? "root" : "ada", deleteEntry, { entry_id, force: true })).outcome,
      model.remove(index, forced),
    ]
  },
  wait: (_, model, { days }) => {
    model.today += days
    return []
  },
  request: async ({ call, requestIds }, model, asked) => {
    const input = { package_name: asked.name, package_version: asked.version, ecosystem: "npm", scope: asked.level }
    const { id, outcome } = await call(asked.by, requestException, { ...input, reason: "Needed" })
    if (id !== undefined) requestIds.push(id)
    return [outcome, model.request(asked)]
  },
  decide: async ({ call, requestIds }, model, decision) => {
    if (requestIds.length === 0) return []
    const index = decision.pick % requestIds.length
    const input = {
      id: requestIds[index],
      decision_reason: "So",
      expires_days: decision.days,
      malicious_override_ack: decision.ack,
    }
    const { outcome } = await call(decision.by, decision.approve ? approveException : rejectException, input)
    return [outcome, model.decide(index, decision)]
  },
}

const packages = releases.map(({ name, version }) => ({ ecosystem: "npm", name, version }))

const agreeAfterEachStep = async (sequence) => {
  const model = new Model()
  const real = await openTenant(model)
  const hashOf = async (person) => (await real.call(person, allowlistVersion, { as_user: true })).version
  const hashes = Object.fromEntries(await Promise.all(people.map(async (person) => [person, [await hashOf(person)]])))
  for (const next of sequence) {
    model.written = []
    const [outcome, expected] = await perform[next.kind](real, model, next)
    expect(outcome).toBe(expected)
    for (const person of people) {
      const { results } = await real.call(person, evaluatePackages, { packages })
      expect(results.map(({ action }) => action)).toEqual(releases.map((release) => model.action(person, release)))
      const { items } = await real.call(person, effectiveAllowlist, { as_user: true })
      expect(items.map((item) => [item.package_name, item.version, item.verdict])).toEqual(
        model.effective(person).map(({ name, version, verdict }) => [name, version, verdict]),
      )
      const hash = await hashOf(person)
      if (model.written.some((scope) => cascades[person].includes(scope))) expect(hashes[person]).not.toContain(hash)
      else expect(hash).toBe(hashes[person].at(-1))
      hashes[person].push(hash)
    }
  }
}

/** The longest that a sequence can wait, through which the feeds must stay fresh. */
const longestWait = Array(30).fill({ kind: "wait", days: 2 })

it("agrees with a naive model through writes, expiries, requests and decisions", { timeout: 300_000 }, () =>
  fc.assert(fc.asyncProperty(fc.array(steps, { minLength: 15, maxLength: 30 }), agreeAfterEachStep), {
    examples: [[longestWait]],
    numRuns: 1 + Number(process.env.GLACIS_TEST_MODEL_RUNS ?? 8),
    interruptAfterTimeLimit: 240_000,
  }),
)
