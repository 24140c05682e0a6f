import { Schema } from "effect"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"

export const Device = OpenStruct({
  device_id: Schema.String,
  org_id: Schema.String,
  hostname: Schema.String,
  platform: Schema.String,
  agent_version: Schema.NullOr(Schema.String),
  team_id: Schema.NullOr(Schema.String),
  /** Null when a global admin of another organisation issued the token, or the enroller was removed. */
  user_id: Schema.NullOr(Schema.String),
  api_key_id: Schema.String,
  status: Schema.Literals(["active", "revoked"]),
  enrolled_at: Instant,
  last_seen_at: Schema.NullOr(Instant),
  revoked_at: Schema.NullOr(Instant),
}).annotate({ identifier: "Device" })
export type Device = typeof Device.Type
