import { Effect, Schema } from "effect"
import { UserStore } from "../../identity/accounts/user-store.ts"
import { audited } from "../../identity/admin-log.ts"
import { managedOrganization } from "../../identity/organizations/organizations.ts"
import { Secrets } from "../../identity/secrets.ts"
import { forGlobalAdmins } from "../../kernel/access/role-authority.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { type InvalidInput, invalidField, NotFound } from "../../kernel/errors.ts"
import { type Allowlists, isDomainEntry, isIpEntry, splitEntries } from "../../kernel/internal/address-allowlist.ts"
import { companionPrefix, ExportTier, internalKeyPrefix } from "../../kernel/internal/internal-key.ts"
import { PageOf, pageFields } from "../../kernel/paging.ts"
import { open } from "../../kernel/shaping/visibility.ts"
import { FilledText, Text, Uuid } from "../../kernel/text.ts"
import { Notifier } from "../../notifications/notifier.ts"
import { InternalKeyStore, InternalKeyView } from "./key-store.ts"

/** Both lists travel in each session token, which has to fit into a header. */
const mostEntries = 100
const mostCharacters = 4096

const Entries = Schema.optionalKey(
  Schema.NullOr(Schema.Array(Text(mostCharacters)).check(Schema.isMaxLength(mostEntries))),
)

const KeyRequest = Schema.Struct({
  name: FilledText(128),
  ip_allowlist: Entries,
  domain_allowlist: Entries,
  org_id: Schema.optionalKey(Schema.NullOr(Uuid)),
  export_tier: ExportTier.pipe(Schema.withDecodingDefaultKey(Effect.succeed("premium" as const))),
})

/** Each entry is sorted into addresses or domains by its form, whichever list it was given in. */
const allowlistsOf = Effect.fnUntraced(function* (
  request: typeof KeyRequest.Type,
): Effect.fn.Return<Allowlists, InvalidInput> {
  for (const field of ["ip_allowlist", "domain_allowlist"] as const) {
    const wrong = splitEntries(request[field] ?? []).find((entry) => !isIpEntry(entry) && !isDomainEntry(entry))
    if (wrong !== undefined) {
      return yield* invalidField(field, `${JSON.stringify(wrong.slice(0, 80))} is no address, CIDR range or domain`)
    }
  }
  const entries = splitEntries([...(request.ip_allowlist ?? []), ...(request.domain_allowlist ?? [])])
  if (entries.length > mostEntries || entries.join("").length > mostCharacters) {
    return yield* invalidField(
      "ip_allowlist",
      `Expected at most ${mostEntries} entries and ${mostCharacters} characters in all`,
    )
  }
  return { ips: entries.filter(isIpEntry), domains: entries.filter((entry) => !isIpEntry(entry)) }
})

const findKey = Effect.fnUntraced(function* (id: string) {
  const internalKeyStore = yield* InternalKeyStore
  return (yield* internalKeyStore.find(id)) ?? (yield* new NotFound({ detail: "No such key" }))
})

/**
 * Sent directly, because the outbox would store the token. The key is never mailed, so the mail alone gives no access.
 */
const mailCompanion = Effect.fnUntraced(
  function* ({ id, prefix, created_by }: InternalKeyView, token: string) {
    const userStore = yield* UserStore
    const admin = created_by === null ? undefined : yield* userStore.find(created_by)
    if (admin === undefined) return false
    const notifier = yield* Notifier
    return yield* notifier.mail(admin.email, id, {
      title: `Companion token of the internal key ${prefix}`,
      lines: ["Send it in the header x-int-token, together with the key:", token],
    })
  },
  Effect.timeout("5 seconds"),
  Effect.catch((error) => Effect.as(Effect.logWarning("A companion token was not e-mailed", error), false)),
)

export const createInternalKey = useCase({
  name: "createInternalKey",
  summary: "Generate an internal key and its companion token, which are shown this once",
  policy: forGlobalAdmins,
  input: KeyRequest,
  output: Schema.Struct({
    ...InternalKeyView.fields,
    ...open({ key: Schema.String, int_token: Schema.String, emailed: Schema.Boolean }),
  }),
  run: Effect.fnUntraced(function* (request, { caller }) {
    const { name, org_id, export_tier: exportTier } = request
    const lists = yield* allowlistsOf(request)
    const orgId = org_id ? (yield* managedOrganization(caller, org_id)).id : null
    const secrets = yield* Secrets
    const internalKeyStore = yield* InternalKeyStore
    const key = internalKeyPrefix + (yield* secrets.randomToken)
    const int_token = companionPrefix + (yield* secrets.randomToken)
    const described = { name, prefix: key.slice(0, internalKeyPrefix.length + 4), orgId, exportTier, ...lists }
    const create = internalKeyStore.create({
      ...described,
      digest: secrets.digest(key),
      companionDigest: secrets.digest(int_token),
      adminId: caller.kind === "session" ? (caller.member?.userId ?? null) : null,
    })
    const view = yield* audited(
      caller,
      Effect.flatMap(create, findKey),
      ({ id, prefix, ip_allowlist, domain_allowlist }) => ({
        action: "internal_key.create",
        orgId: null,
        target: id,
        detail: { name, prefix, org_id: orgId, export_tier: exportTier, ip_allowlist, domain_allowlist },
      }),
    )
    return { ...view, key, int_token, emailed: yield* mailCompanion(view, int_token) }
  }),
})

export const listInternalKeys = useCase({
  name: "listInternalKeys",
  summary: "List the internal keys, without their secrets",
  policy: forGlobalAdmins,
  input: Schema.Struct(pageFields()),
  output: PageOf(InternalKeyView),
  run: (page) => InternalKeyStore.use((keys) => keys.list(page)),
})

export const revokeInternalKey = useCase({
  name: "revokeInternalKey",
  summary: "Revoke an internal key, and end its session tokens",
  policy: forGlobalAdmins,
  input: Schema.Struct({ key_id: Uuid }),
  output: InternalKeyView,
  run: Effect.fnUntraced(function* ({ key_id }, { caller }) {
    const internalKeyStore = yield* InternalKeyStore
    const { id, name, prefix, status } = yield* findKey(key_id)
    if (status === "active") {
      yield* audited(caller, internalKeyStore.revoke(id), () => ({
        action: "internal_key.revoke",
        orgId: null,
        target: id,
        detail: { name, prefix },
      }))
    }
    return yield* findKey(id)
  }),
})
