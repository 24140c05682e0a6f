import { Effect, Schema } from "effect"
import { actingIn, tenantField } from "../../../identity/tenant.ts"
import { useCase } from "../../../kernel/access/use-case.ts"
import { OpenStruct } from "../../../kernel/shaping/visibility.ts"
import { allowlistAdmins } from "../access.ts"
import { AllowlistStore } from "../allowlist-store.ts"
import { StoredEntry } from "../entry.ts"
import { AllowlistCsv } from "./allowlist-csv.ts"

export const FileFormat = Schema.Literals(["json", "csv"])

export const exportEntries = useCase({
  name: "exportAllowlist",
  summary: "Export every allowlist entry, oldest first, as JSON or as a CSV file",
  policy: allowlistAdmins,
  input: Schema.Struct({ format: Schema.optionalKey(FileFormat), ...tenantField }),
  output: OpenStruct({
    items: Schema.Array(StoredEntry),
    total: Schema.Int,
    csv: Schema.optionalKey(Schema.String.annotate({ description: "Over HTTP, this is the whole reply" })),
  }),
  run: Effect.fnUntraced(function* ({ format, org_id }, { caller }) {
    const allowlistStore = yield* AllowlistStore
    const allowlistCsv = yield* AllowlistCsv
    const { orgId } = yield* actingIn(caller, org_id)
    const items = yield* allowlistStore.all(orgId)
    const total = items.length
    return format === "csv" ? { items: [], total, csv: allowlistCsv.write(items) } : { items, total }
  }),
})
