import { Effect, Schema } from "effect"
import { useCase } from "../kernel/access/use-case.ts"
import { buildContextField, toBuildContext } from "../kernel/build-context.ts"
import { extended, open } from "../kernel/shaping/visibility.ts"
import { FilledText, Instant, Optional, Text } from "../kernel/text.ts"
import { RegistryUrl } from "../packages/registry/registry.ts"
import { maxVersionLength } from "../packages/versions/version.ts"
import { EvaluationResult } from "../policy/evaluation-result.ts"
import { TargetKind } from "../policy/facts/facts.ts"
import { enforce } from "./enforce.ts"
import { chargeCall } from "./seats/quota.ts"

export const maxPackagesPerEvaluation = 500

export const PackageInput = Schema.Struct({
  ecosystem: FilledText(64),
  name: FilledText(512),
  version: Text(maxVersionLength),
  target_kind: Optional(TargetKind),
  registry: Optional(RegistryUrl),
  unpinned: Optional(
    Schema.Boolean.annotate({ description: "The version is a range, so only advisories for all versions match" }),
  ),
  dev: Optional(Schema.Boolean.annotate({ description: "The project needs it for development alone" })),
  direct: Optional(Schema.Boolean.annotate({ description: "The project itself asks for it" })),
})

/** The firewall's verdict on up to 500 releases. It audits them, and queues an approval for each that is held. */
export const evaluatePackages = useCase({
  name: "evaluatePackages",
  summary: "Decide which packages may be installed",
  policy: {
    flags: ["enable_supply_chain_firewall", "enable_firewall_rules_engine"],
    whenOff: "The package firewall is not enabled",
    accepts: ["firewall", "session"],
    usage: ["firewall_calls"],
  },
  input: Schema.Struct({
    packages: Schema.Array(PackageInput).check(Schema.isBetweenLength(1, maxPackagesPerEvaluation)),
    ...buildContextField,
  }),
  output: Schema.Struct({
    ...open({
      results: Schema.Array(EvaluationResult),
      approval_ids: Schema.Array(Schema.String),
      evaluated_at: Instant,
      cache_ttl_seconds: Schema.Int,
    }),
    ...extended({
      sample_data: Schema.Boolean,
      stale_ecosystems: Schema.Array(Schema.String),
      /** For `on_behalf_of` in a request for an exception. */
      exception_for: Schema.String,
      /** Set when a release is held and no approval was queued for it. */
      next_step: Schema.String,
    }),
  }),
  run: ({ packages, build_context }, call) =>
    Effect.andThen(chargeCall(call), enforce(packages, call, toBuildContext(build_context))),
})
