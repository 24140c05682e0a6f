import { Schema } from "effect"
import { open, visibleFrom } from "glacis/domain"

/** What this host tells its own customers of a package. Each field names the lowest tier that gets it. */
export const Summary = Schema.Struct({
  ...open({ purl: Schema.String, action: Schema.String, unchecked: Schema.Array(Schema.String) }),
  ...visibleFrom("registered", {
    vulnerabilities: Schema.Array(
      Schema.Struct({ ...open({ id: Schema.String }), ...visibleFrom("pro", { exploited: Schema.Boolean }) }),
    ),
  }),
  ...visibleFrom("pro", { upgrade: Schema.String }),
})
