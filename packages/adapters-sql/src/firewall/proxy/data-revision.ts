import { DataRevision } from "@glacis/domain/firewall/proxy/verdict-cache"
import { Effect, Layer } from "effect"
import { Revisions } from "../../database/revisions.ts"

/** Of all topics, so that a verdict cannot come to depend on one that is not counted. */
export const dataRevisionLayer = Layer.effect(
  DataRevision,
  Effect.gen(function* () {
    const revisions = yield* Revisions
    return revisions.revisionOf("any")
  }),
)
