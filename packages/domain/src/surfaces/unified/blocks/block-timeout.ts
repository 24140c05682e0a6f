import { Context } from "effect"

export const blockTimeoutMillis = { byDefault: 3000, most: 60_000 }

/** How long, in milliseconds, a reply waits for one expanded block, or for a registry. */
export const BlockTimeout = Context.Reference<number>("glacis/surfaces/BlockTimeout", {
  defaultValue: () => blockTimeoutMillis.byDefault,
})
