import { createHash, randomUUID } from "node:crypto"
import { type ApprovalDraft, ApprovalQueue, type Raised } from "@glacis/domain/firewall/approvals/approval-queue"
import { Clock, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql"
import { orUnavailable } from "../../database/errors.ts"
import { toJson } from "../../database/json.ts"
import { Revisions } from "../../database/revisions.ts"

interface Pending {
  readonly id: string
  readonly expiresAt: number
}

const keyOf = ({ org_id, user_id, device_id, ecosystem, package_name, package_version }: ApprovalDraft): string =>
  [org_id, user_id, device_id, ecosystem, package_name, package_version].join("\0")

const toRow = (key: string, draft: ApprovalDraft) => {
  const { org_id, user_id, device_id, ecosystem, package_name, package_version, rule_id, reason } = draft
  const { build_context = {} } = draft
  const identity = { id: randomUUID(), request_key: createHash("sha256").update(key).digest("hex") }
  return {
    ...identity,
    org_id,
    user_id,
    device_id,
    ecosystem,
    package_name,
    package_version,
    rule_id,
    reason,
    build_context,
  }
}

const makeRaise = Effect.gen(function* () {
  const sql = yield* SqlClient.SqlClient
  const { cache, changing } = yield* Revisions
  const pending = cache<Pending>("approvals", 50_000)

  /** Gives the pending approval of every row, new or not. The order keeps racing calls from deadlocking. */
  const upsert = Effect.fnUntraced(function* (rows: ReadonlyArray<ReturnType<typeof toRow>>, expiresAt: number) {
    const asked = sql`json_populate_recordset(NULL::approval, ${toJson(rows)})`
    yield* sql`
      UPDATE approval SET status = 'expired' WHERE id IN (
        SELECT id FROM approval
        WHERE status = 'pending' AND expires_at <= now() AND request_key IN (SELECT request_key FROM ${asked})
        ORDER BY request_key FOR UPDATE)`
    const stored = yield* sql<Pending & { requestKey: string }>`
      INSERT INTO approval (id, request_key, org_id, user_id, device_id, ecosystem, package_name, package_version,
        rule_id, reason, build_context, expires_at)
      SELECT id, request_key, org_id, user_id, device_id, ecosystem, package_name, package_version,
        rule_id, reason, build_context, ${new Date(expiresAt)}
      FROM ${asked} ORDER BY request_key
      ON CONFLICT (request_key) WHERE status = 'pending' DO UPDATE SET reason = excluded.reason
      RETURNING id, request_key, (extract(epoch FROM expires_at) * 1000)::float8 AS expires_at`
    return new Map(stored.map((row) => [row.requestKey, row]))
  })

  const raise: ApprovalQueue["Service"]["raise"] = Effect.fnUntraced(function* (drafts, expiresAt, announce) {
    const keys = drafts.map(keyOf)
    const created: Array<Raised<(typeof drafts)[number]>> = []

    const store = Effect.fnUntraced(
      function* (missing: ReadonlyArray<string>) {
        const byKey = new Map(drafts.map((draft) => [keyOf(draft), draft]))
        const wanted = missing.flatMap((key) => {
          const draft = byKey.get(key)
          return draft === undefined ? [] : [{ key, draft, row: toRow(key, draft) }]
        })
        const stored = yield* upsert(
          wanted.map(({ row }) => row),
          expiresAt,
        )
        const fresh = wanted
          .filter(({ row }) => stored.get(row.request_key)?.id === row.id)
          .map(({ draft, row }) => ({ draft, id: row.id, isNew: true }))
        yield* announce(fresh)
        created.push(...fresh)
        return new Map(wanted.map(({ key, row }) => [key, stored.get(row.request_key) ?? { id: row.id, expiresAt }]))
      },
      sql.withTransaction,
      orUnavailable,
    )

    const now = yield* Clock.currentTimeMillis
    let found = yield* pending.getMany(keys, store)
    // An approval expires without a write, so the caches have to be invalidated here.
    if (found.some((approval) => approval !== undefined && approval.expiresAt <= now)) {
      yield* changing("approvals", Effect.void)
      found = yield* pending.getMany(keys, store)
    }
    const fresh = new Set(created.map(({ draft }) => draft))
    return drafts.flatMap((draft, index) => {
      const id = found[index]?.id
      return id === undefined ? [] : [{ draft, id, isNew: fresh.has(draft) }]
    })
  })
  return raise
})

export const approvalQueueLayer = Layer.effect(
  ApprovalQueue,
  Effect.map(makeRaise, (raise) => ({ raise })),
)
