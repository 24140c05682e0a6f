import { Effect, Schema } from "effect"
import { MalwareVerdict } from "../../intel/malware/malware-facts.ts"
import { SignalCategory } from "../../intel/malware/signals.ts"
import { useCase } from "../../kernel/access/use-case.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Severity, severityBands } from "../../packages/advisories/severity.ts"
import { ConfidenceClass, confidenceCutpoints, SeverityClass, severityClass } from "./classes.ts"
import { EntityName } from "./entity.ts"
import { vocabularyVersionFields, vocabularyVersions } from "./envelope.ts"
import { includeTokens } from "./include.ts"
import { listingPolicy } from "./intel-access.ts"

export const listEntities = useCase({
  name: "listEntities",
  summary: "List the kinds of entity",
  policy: listingPolicy,
  input: Schema.Struct({}),
  output: OpenStruct({ entities: Schema.Array(EntityName) }),
  run: () => Effect.succeed({ entities: EntityName.literals }),
})

/** The lowest value of each class. */
const Cutpoints = Schema.Record(Schema.String, Schema.Finite)

export const getVocabularies = useCase({
  name: "getVocabularies",
  summary: "Show the classes that replies use, and where they are cut",
  policy: listingPolicy,
  input: Schema.Struct({}),
  output: OpenStruct({
    confidence_classes: Schema.Array(ConfidenceClass),
    confidence_cutpoints: Cutpoints,
    severity_classes: Schema.Array(SeverityClass),
    severity_cutpoints: Cutpoints,
    malware_verdicts: Schema.Array(MalwareVerdict),
    signal_categories: Schema.Array(SignalCategory),
    include_tokens: Schema.Array(Schema.String),
    ...vocabularyVersionFields,
  }),
  run: () =>
    Effect.map(vocabularyVersions, (versions) => ({
      confidence_classes: ConfidenceClass.literals,
      confidence_cutpoints: Object.fromEntries(confidenceCutpoints),
      severity_classes: SeverityClass.literals,
      severity_cutpoints: Object.fromEntries(
        Severity.literals.toReversed().map((severity) => [severityClass(severity), severityBands[severity][0]]),
      ),
      malware_verdicts: MalwareVerdict.literals,
      signal_categories: SignalCategory.literals,
      include_tokens: includeTokens,
      ...versions,
    })),
})
