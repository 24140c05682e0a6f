import { Secrets } from "@glacis/domain/identity/secrets"
import { VerdictStore } from "@glacis/domain/intel/malware/verdict-store"
import { tenant } from "../../support/accounts.ts"
import { firewallCalls, packagesOf } from "../../support/firewall.ts"
import { internalKey } from "../../support/internal.ts"
import { packageLock } from "../../support/records.ts"

/** For a route's path, what its example needs beyond the schema: mostly a new row for its id to name. */
export const subjectsIn = (app, { session, key, orgId }) => {
  const { ok, enroll } = firewallCalls(app)
  const post = (path, body) => ok(`POST ${path}`, session, body)
  const name = () => `subject-${crypto.randomUUID()}`
  const asId = ({ id }) => ({ id })
  const apiKey = { scope: "firewall", expires_days: 30 }
  const entry = () => ({ package_name: name(), ecosystem: "npm", scope: "org" })
  const exception = async () => {
    const { id } = await post("exceptions", { ...entry(), reason: "needed" })
    return { id, exception_ids: id }
  }
  const approval = async () => {
    const { session: requester } = await (await tenant(app)).user()
    const { approval_ids } = await ok("POST evaluate", requester, packagesOf("npm exploited 1.0.0"))
    return { id: approval_ids[0] }
  }
  const approved = (kind, make) => async () => {
    const { id } = await make()
    await post(`${kind}/${id}/approve`, {})
    return { id }
  }
  const seatRequest = async () => {
    const admin = await (await tenant(app)).user({ role: "tenant_admin" })
    return asId(await ok("POST license/seat-request", admin.session, { requested_seats: 5 }))
  }
  const lockfiles = [{ path: "package-lock.json", content: packageLock({ a: "1.0.0" }) }]
  const watched = () => ({ vendor: name(), product: name(), category: "own" })
  const allowed = "package_name,scope,ecosystem\nimported,org,npm"
  const password = "a long password"
  let passwordHash
  /** Gives every user of the tenant the same password again, and forgets the wrong guesses. */
  const signIn = async () => {
    passwordHash ??= await app.run(Secrets.use(({ hashPassword }) => hashPassword(password)))
    const { email } = await (await tenant(app, { id: orgId })).user()
    const reset = "UPDATE app_user SET password_hash = $1 WHERE org_id = $2 AND password_hash IS NOT NULL"
    await app.sql(reset, passwordHash, orgId)
    await app.sql("DELETE FROM meter WHERE name = 'login'")
    return { email, password, current_password: password }
  }
  const adoption = async () => {
    const org_key = `${name()}.example`
    await post("/api/v1/admin/users", { email: `a@${org_key}`, password })
    return { id: orgId, org_key }
  }
  const privateSuspect = async () => {
    const scanId = crypto.randomUUID()
    const release = { ecosystem: "npm", name: name(), version: "1.0.0" }
    const found = { signals: [], mitre_techniques: [], chains: [], iocs: {} }
    const result = { verdict: "SUSPECT", confidence: 0.8, files_inspected: 1, ...found }
    const scan = { ...release, orgId, scanId, scannedAt: new Date().toISOString(), result, indicators: [] }
    await app.run(VerdictStore.use(({ saveScan }) => saveScan(scan)))
    return { scan_id: scanId }
  }
  const table = [
    [/private-suspects\/:scan_id/, privateSuspect],
    [/auth\/(login|password)/, signIn],
    [/adopt$/, adoption],
    [/api-keys\/:id/, async () => asId(await post("/api/v1/user/me/api-keys", { name: name(), ...apiKey }))],
    [/service-accounts\/:id/, () => post("/api/v1/admin/service-accounts", { name: name(), org_id: orgId }).then(asId)],
    [/organizations\/:id/, async () => ({ id: (await tenant(app)).id, source_org_id: (await tenant(app)).id })],
    [/teams\/:id/, async () => ({ id: await (await tenant(app, { id: orgId })).team() })],
    [/users\/:id/, async () => asId(await (await tenant(app, { id: orgId })).user())],
    [/flags\/:name/, () => ({ name: "enable_extended_fields" })],
    [/internal-keys\/:key_id/, async () => ({ key_id: (await internalKey(app)).id })],
    [/rules\/:rule_id/, () => post("rules", { name: name(), action: "warn", conditions: { min_cvss: 9 } })],
    [/firewall\/rules/, () => ({ also: ["min_cvss"] })],
    [/allowlist\/:entry_id/, async () => ({ entry_id: (await post("allowlist", entry())).entry_id })],
    [/allowlist\/(version|effective)/, () => ({ also: ["as_user"] })],
    [/:category/, async () => ({ category: (await post("/api/v1/admin/enterprise-watchlist", watched())).category })],
    [/allowlist\/import/, () => ({ also: ["content", "format"], format: "csv", content: allowed })],
    [/exceptions\/:id\/revoke/, approved("exceptions", exception)],
    [/approvals\/:id\/revoke/, approved("approvals", approval)],
    [/firewall\/explain/, () => ({ also: ["ecosystem", "version"] })],
    [/exceptions\//, exception],
    [/firewall\/(allowlist|exceptions)/, () => ({ also: ["ecosystem"], scope: "org", scope_ref: orgId })],
    [/approvals\/:id/, approval],
    [/seat-requests\/:id/, seatRequest],
    [/:token_id/, async () => ({ token_id: (await post("enrollment-tokens", {})).token_id })],
    [/:device_id/, async () => ({ device_id: (await enroll(key)).device_id })],
    [
      /watchlist\/:id/,
      async () => ({ ...watched(), ...asId(await post("/api/v1/admin/enterprise-watchlist", watched())) }),
    ],
    [/admin\/enterprise-watchlist/, watched],
    [/:scan_id/, async () => ({ scan_id: (await post("scans", { lockfiles })).scan_id })],
    [/(scans?|evidence-reports)$/, () => ({ also: ["content"] })],
    [/by-product/, () => ({ also: ["vendor"] })],
    [
      /:job_id/,
      async () => ({
        job_id: (await post("/api/v1/research", { kind: "CVE_ANALYSIS", target: "CVE-2024-0001" })).job_id,
      }),
    ],
    [/research$/, () => ({ kind: "PACKAGE_SCAN" })],
    [/v1\/advisories/, () => ({ advisory_id: "ACME-1" })],
  ]
  return async (path) => ({ also: [], org_id: orgId, ...(await table.find(([fits]) => fits.test(path))?.[1]()) })
}
