import { allowlistVersion, effectiveAllowlist } from "@glacis/domain/firewall/allowlist/effective-policy"
import { exportEntries } from "@glacis/domain/firewall/allowlist/import/export-entries"
import { importEntries } from "@glacis/domain/firewall/allowlist/import/import-entries"
import { addEntry, deleteEntry, listEntries } from "@glacis/domain/firewall/allowlist/manage-entries"
import { getPosture, setPosture } from "@glacis/domain/firewall/allowlist/manage-posture"
import { Predicate } from "effect"
import { HttpServerResponse } from "effect/http"
import { kibibytes, type Route, route } from "../../api/route.ts"
import { taggedByVersion } from "../../server/conditional.ts"

type Finish = NonNullable<Route["finish"]>

const asCsvFile: Finish = (response, reply) =>
  Predicate.hasProperty(reply, "csv")
    ? HttpServerResponse.text(String(reply.csv), {
        contentType: "text/csv; charset=utf-8",
        headers: {
          ...response.headers,
          "content-type": "text/csv; charset=utf-8",
          "content-disposition": 'attachment; filename="allowlist.csv"',
        },
      })
    : response

const allowlist = "/api/v1/firewall/allowlist"
const posture = "/api/v1/admin/settings/allowlist_malicious_gate_posture"

export const allowlistRoutes = [
  route("GET", allowlist, listEntries),
  route("POST", allowlist, addEntry),
  route("GET", `${allowlist}/export`, exportEntries, { finish: asCsvFile }),
  route("POST", `${allowlist}/import`, importEntries, { bodyLimit: kibibytes(4096) }),
  route("GET", `${allowlist}/version`, allowlistVersion, { finish: taggedByVersion }),
  route("GET", `${allowlist}/effective`, effectiveAllowlist),
  route("DELETE", `${allowlist}/:entry_id`, deleteEntry),
  route("GET", posture, getPosture),
  route("PUT", posture, setPosture),
]
