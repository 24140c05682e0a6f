import { toolCallerKinds } from "@glacis/domain/identity/credentials/tool-callers"
import { Text } from "@glacis/domain/kernel/text"
import { EntityName } from "@glacis/domain/surfaces/unified/entity"
import type { Envelope } from "@glacis/domain/surfaces/unified/envelope"
import { getIntel } from "@glacis/domain/surfaces/unified/get-intel"
import { includeTokens } from "@glacis/domain/surfaces/unified/include"
import { getVocabularies } from "@glacis/domain/surfaces/unified/listings"
import { searchIntel } from "@glacis/domain/surfaces/unified/search-intel"
import { Schema } from "effect"
import { pageHints } from "../../intel/cve/cve-text.ts"
import { clauses, type Markdown, md, paragraphs, quoted, sentences, series } from "../../table/markdown.ts"
import { inline, outline } from "../../table/outline.ts"
import { pageText, sampleWarning } from "../../table/page-text.ts"
import { tool } from "../../table/tool.ts"

const access = { accepts: toolCallerKinds }

/** The use cases judge the tokens. As on REST, they may come as a list or between commas. */
const sharedFields = {
  entity: EntityName,
  include: Schema.optionalKey(Schema.ArrayEnsure(Text(200)).check(Schema.isMaxLength(20))),
}

const envelopeText = ({ entity, id, deterministic, advisory, expanded, provenance }: Envelope): Markdown =>
  paragraphs(
    sampleWarning({ sample_data: provenance.sources.includes("sample") }),
    md`## ${entity} ${id}`,
    outline(deterministic),
    expanded && outline(expanded),
    outline({ blocks_that_failed: provenance.block_errors ?? {}, notes: provenance.block_notes ?? {} }),
    advisory && md`A model's opinion, which is not reproducible: ${inline(advisory)}`,
    md`Sources: ${series(provenance.sources)}. As of ${provenance.evaluated_at.slice(0, 10)}.`,
  )

const matchLine = ({ id, deterministic: { identity, classification, exploitation } }: Envelope): Markdown => {
  const about = identity.name ?? identity.description
  return sentences(md`${id}: ${clauses(inline(classification), inline(exploitation))}.`, about && quoted(about, 160))
}

export const intelTools = [
  tool("intel_get", getIntel, {
    description:
      "Look up one CVE, weakness, vendor, product, CPE name, library, release or malware verdict. " +
      "A package without a verdict is not thereby clean.",
    input: Schema.Struct({ ...getIntel.input.fields, ...sharedFields }),
    hints: {
      entity: "The kind of thing",
      entity_id:
        "CVE-2021-44228, CWE-79, a vendor, vendor:product, a CPE 2.3 name, or a package URL: " +
        "without a version for library, with one for library_version and malware",
      include: `For library and library_version, any of ${includeTokens.join(", ")}. All but advisory need a bundle key`,
    },
    access,
    text: envelopeText,
  }),
  tool("intel_search", searchIntel, {
    description: "Search CVEs, weaknesses or CPE names. For the other kinds it gives the one exact match.",
    input: Schema.Struct({ ...searchIntel.input.fields, ...sharedFields }),
    hints: {
      entity: "The kind of thing",
      q: "Text to find",
      vendor: "As CPE names it",
      product: "As CPE names it",
      purl: "A package URL, for library, library_version and malware",
      include: "advisory adds a model's opinion to malware verdicts",
      ...pageHints,
    },
    access,
    text: (page, { offset }) => pageText(md`Matches`, page, offset, matchLine),
  }),
  tool("intel_vocabularies", getVocabularies, {
    description: "Show the classes that intel results use, such as those of confidence, and where they are cut.",
    hints: {},
    access,
    text: (vocabularies) => outline(vocabularies),
  }),
]
