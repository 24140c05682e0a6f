import { Context } from "effect"

/** Where users reach this instance, without a final slash. Every link that Glacis hands out starts with it. */
export const PublicUrl = Context.Reference<string>("glacis/PublicUrl", { defaultValue: () => "http://127.0.0.1:8787" })
