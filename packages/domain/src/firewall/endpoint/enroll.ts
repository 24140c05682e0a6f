import { Effect, Schema } from "effect"
import { audited } from "../../identity/admin-log.ts"
import { trimCredential } from "../../identity/credentials/authenticate.ts"
import { agentKeyPrefix } from "../../identity/devices/agent-key.ts"
import { DeviceStore } from "../../identity/devices/device-store.ts"
import { revokeAndLog } from "../../identity/devices/fleet.ts"
import { isOnTeam, mayIssueForTeam } from "../../identity/devices/team-authority.ts"
import { nameOf } from "../../identity/directory.ts"
import { Secrets } from "../../identity/secrets.ts"
import { type Caller, holdsRole } from "../../kernel/access/caller.ts"
import { forbidIf } from "../../kernel/access/role-authority.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { Conflict, Forbidden, Unauthenticated, type Unavailable } from "../../kernel/errors.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { FilledText, Optional, plural, Text, Uuid } from "../../kernel/text.ts"
import { AllowlistStore } from "../allowlist/allowlist-store.ts"
import { licenseOf } from "../seats/quota.ts"
import { EnrollmentTokenStore, type Sponsor } from "./token-store.ts"

const spentToken = (): Unauthenticated =>
  new Unauthenticated({ detail: "The enrollment token is unknown, used or expired" })

const isInsider = ({ orgId, member }: Sponsor): boolean => member.orgId === orgId

const sponsorOf = Effect.fnUntraced(function* (
  { member }: Caller,
  tokenDigest: string | undefined,
): Effect.fn.Return<Sponsor, Unauthenticated | Unavailable, EnrollmentTokenStore> {
  if (tokenDigest === undefined) {
    if (member === undefined) return yield* new Unauthenticated({ detail: "Enroll with a firewall key or a token" })
    return { orgId: member.orgId, orgTier: member.orgTier, member }
  }
  const enrollmentTokenStore = yield* EnrollmentTokenStore
  const sponsor = yield* enrollmentTokenStore.findSponsor(tokenDigest)
  // A token is worth no more than its issuer's present standing.
  const stands = sponsor !== undefined && (isInsider(sponsor) || holdsRole(sponsor.member.role, "global_admin"))
  return stands ? sponsor : yield* spentToken()
})

/** The token's team, or else the one asked for. A team brings its allows, so a device cannot pick just any. */
const teamToJoin = Effect.fnUntraced(function* (sponsor: Sponsor, asked: string | null) {
  const { member, orgId, token } = sponsor
  if (token?.team_id) {
    yield* forbidIf((asked ?? token.team_id) !== token.team_id && "The token is for another team")
    return (yield* mayIssueForTeam(member, orgId, token.team_id)) ? token.team_id : yield* spentToken()
  }
  if (asked === null) return null
  const permitted = isInsider(sponsor) ? isOnTeam(member, asked) : yield* mayIssueForTeam(member, orgId, asked)
  yield* forbidIf(!permitted && "team_id must be one of the enroller's teams")
  return asked
})

/** Holding its key is the proof that the earlier device is the one that enrolls. A key that is dead already is no fault. */
const retire = Effect.fnUntraced(function* (caller: Caller, formerKey: string) {
  const devices = yield* DeviceStore
  const secrets = yield* Secrets
  const found = yield* devices.findByKey(secrets.digest(trimCredential(formerKey)))
  const former = found && (yield* devices.find(found.device.id))
  if (found === undefined || former?.status !== "active") return
  // The new sponsor can be of another tenant, whose name does not belong in this one's log.
  yield* revokeAndLog({ ...caller, kind: "agent", member: found.member }, former, "It enrolled again")
})

const groundsOf = ({ token }: Sponsor): string =>
  token === undefined ? "Their firewall key" : `Their enrollment token ${token.name ?? token.token_id}`

export const enrollDevice = useCase({
  name: "enrollDevice",
  summary: "Enroll a device, with a firewall key or an enrollment token, and get its agent key",
  policy: { flags: ["enable_firewall_endpoint_mode"], accepts: ["firewall", "anonymous"] },
  input: Schema.Struct({
    device_id: Optional(Uuid),
    hostname: FilledText(255),
    platform: FilledText(64),
    agent_version: Optional(Text(64)),
    team_id: Optional(Uuid),
    bootstrap_token: Optional(Text(256)),
    replaces_key: Optional(Text(256).annotate({ description: "The agent key that this device had; it is revoked" })),
  }),
  output: OpenStruct({ device_id: Schema.String, api_key: Schema.String, api_key_id: Schema.String }),
  run: Effect.fnUntraced(function* (input, { caller, flags }) {
    const { device_id = null, agent_version = null, hostname, platform, bootstrap_token, replaces_key } = input
    const secrets = yield* Secrets
    const tokenDigest = bootstrap_token ? secrets.digest(trimCredential(bootstrap_token)) : undefined
    const sponsor = yield* sponsorOf(caller, tokenDigest)
    const team_id = yield* teamToJoin(sponsor, input.team_id?.toLowerCase() ?? null)
    const { terms, quota } = yield* licenseOf(sponsor.orgId, sponsor.orgTier)
    if (terms.suspended) return yield* new Forbidden({ detail: "The organisation's firewall entitlement is suspended" })
    const deviceStore = yield* DeviceStore

    // In the enrollment's transaction, so that a refused device does not spend the token.
    const permit = Effect.fnUntraced(function* (activeDevices: number, replacesRevoked: boolean) {
      const enrollmentTokenStore = yield* EnrollmentTokenStore
      if (tokenDigest && !(yield* enrollmentTokenStore.redeem(tokenDigest))) return yield* spentToken()
      if (flags.has("enable_scf_seat_licensing") && activeDevices >= quota.endpoints) {
        const detail = `The organisation's seats cover ${plural(quota.endpoints, "device")}. Revoke one, or ask for seats.`
        return yield* new Forbidden({ detail })
      }
      const allowlistStore = yield* AllowlistStore
      // Any member can name a revoked device's id, so what was granted to that device must not pass on. Blocks do.
      if (replacesRevoked) {
        const endpoint = { scope: "endpoint", scope_ref: device_id?.toLowerCase() ?? null } as const
        yield* allowlistStore.writing(sponsor.orgId, (writer) => writer.removeAllows(endpoint))
      }
    })
    const api_key = agentKeyPrefix + (yield* secrets.randomToken)
    const owner = { org_id: sponsor.orgId, user_id: isInsider(sponsor) ? sponsor.member.userId : null }
    const enroll = deviceStore.enroll(
      { ...owner, device_id, team_id, hostname, platform, agent_version, key_digest: secrets.digest(api_key) },
      permit,
      () => new Conflict({ detail: "A device with this id is enrolled already" }),
    )
    const team = team_id && (yield* nameOf(sponsor.orgId, team_id))
    const detail = {
      hostname,
      platform,
      for: team ?? (yield* nameOf(sponsor.orgId, owner.user_id ?? sponsor.orgId)),
      reason: groundsOf(sponsor),
    }
    // One transaction: the old device frees its endpoint for the new one, and stays if that is refused.
    const device = yield* audited(
      { ...caller, member: sponsor.member },
      replaces_key ? Effect.andThen(retire(caller, replaces_key), enroll) : enroll,
      ({ device_id: target }) => ({ action: "device.enroll", orgId: sponsor.orgId, target, detail }),
    )
    return { device_id: device.device_id, api_key, api_key_id: device.api_key_id }
  }),
})
