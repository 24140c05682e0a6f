import { Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { Forbidden } from "../../kernel/errors.ts"
import { project } from "../../kernel/shaping/projector.ts"
import { FilledText } from "../../kernel/text.ts"
import { maxPurlLength } from "../../packages/purl.ts"
import { advisoryOn } from "./advisory.ts"
import { bundleLicenceOf, chargeExpansion } from "./bundle-access.ts"
import { expand } from "./compose.ts"
import { entities } from "./entities/entities.ts"
import { entityNamed } from "./entity.ts"
import { Envelope, enveloper } from "./envelope.ts"
import { IncludeInput, readInclude } from "./include.ts"
import { EntityInput, queryPolicy, viewerOf } from "./intel-access.ts"

export const getIntel = useCase({
  name: "getIntel",
  summary: "Look up one CVE, weakness, vendor, product, CPE name, library, release or malware verdict",
  policy: queryPolicy,
  input: Schema.Struct({ entity: EntityInput, entity_id: FilledText(maxPurlLength), include: IncludeInput }),
  output: Envelope,
  run: Effect.fnUntraced(function* ({ entity: typed, entity_id, include }, call) {
    const { caller, flags } = call
    const entity = yield* entityNamed(typed)
    const { blocks, advisory } = yield* readInclude(include)
    const viewer = viewerOf(caller, typed)
    const found = yield* entities[entity].get(entity_id, viewer)
    const base: Envelope = {
      ...(yield* enveloper(entity, caller))(found),
      advisory: advisory ? yield* advisoryOn(found.subject, viewer, flags) : null,
    }
    if (blocks.length === 0 || found.subject === undefined || entity === "malware") return base

    const licence = bundleLicenceOf(call)
    if (licence === undefined) {
      const beside = project(Envelope, { audience: caller.audience, flags }, base)
      return yield* new Forbidden({ detail: "Global Intel license required for expanded intelligence", beside })
    }
    yield* chargeExpansion(caller, licence)
    return yield* expand(base, found.subject, { blocks, licence, audience: caller.audience })
  }),
})
