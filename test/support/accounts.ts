import { randomUUID } from "node:crypto"
import { AccountStore } from "@glacis/domain/identity/accounts/account-store"
import { UserStore } from "@glacis/domain/identity/accounts/user-store"
import { Secrets } from "@glacis/domain/identity/secrets"
import { Effect } from "effect"

/** Matches no password. Making a real one is slow on purpose. */
const passwordHash = `scrypt$2$1$1$$${"A".repeat(43)}`

const signedInUser = Effect.fnUntraced(function* (fields) {
  const id = yield* (yield* UserStore).create({ ...fields, password_hash: passwordHash })
  const expiresAt = Date.now() + 3_600_000
  const sessionId = yield* (yield* AccountStore).openSession({ userId: id, passwordHash }, expiresAt)
  return { id, session: yield* (yield* Secrets).signSession(sessionId, expiresAt) }
})

/**
 * A new organisation, or with `id` one that exists:
 *
 *     const acme = await tenant(app, { tier: "pro" })
 *     const web = await acme.team("web")
 *     const lead = await acme.user({ teams: { [web]: "team_admin" } })
 *     await app.request("GET", path, { as: lead.session })
 *     await app.request("GET", path, { as: await lead.key("firewall") })
 */
export const tenant = async (app, { tier = "enterprise", name = `tenant ${randomUUID()}`, id: known } = {}) => {
  const create = async (path, body) => (await app.succeed("POST", `/api/v1/admin/${path}`, { as: app.admin, body })).id
  const id = known ?? (await create("organizations", { name, tier }))
  return {
    id,
    /** Gives the team's id. */
    team: (teamName = `team ${randomUUID()}`) => create(`organizations/${id}/teams`, { name: teamName }),
    user: async ({
      role = "member",
      tier: ownTier = null,
      teams = {},
      email = `${randomUUID()}@corp.example`,
    } = {}) => {
      const memberships = Object.entries(teams).map(([team_id, teamRole]) => ({ team_id, role: teamRole }))
      const user = await app.run(signedInUser({ org_id: id, email, role, tier: ownTier, teams: memberships }))
      return { ...user, email, orgId: id, key: (scope) => app.mintKey(user.session, scope) }
    },
  }
}
