import { fileJsonLimits, jsonExcess } from "@glacis/domain/kernel/json-limits"
import { Predicate, Result } from "effect"
import { jsonPositions } from "../positions/json-positions.ts"
import type { Position } from "../positions/position.ts"
import type { Content, Entry } from "../reader.ts"
import { inDocument } from "../to-graph.ts"

const parsed = (text: string): unknown => Result.getOrUndefined(Result.try((): unknown => JSON.parse(text)))

/**
 * GitHub's API answers `{sbom}`. An attestation has it as `predicate`, perhaps under `Data`, in a signed envelope,
 * perhaps in a Sigstore bundle. `docker buildx imagetools` prints `{SPDX}`, perhaps for each platform.
 * `gh attestation verify` prints a list of statements.
 */
const wrappingKey =
  /^(sbom|bom|predicate|Data|dsseEnvelope|verificationResult|statement|SPDX|SBOM|AdditionalSPDXs|(linux|windows)\/[\w/]+)$/

const deepestWrapping = 8

interface Found {
  readonly document: unknown
  readonly position: Position | undefined
}

/** All of a document that is held in a string is on that string's line. */
const within = (position: Position | undefined): Position | undefined =>
  position && { line: position.line, at: () => within(position) }

const contentsOf = (wrapper: Readonly<Record<string, unknown>>): ReadonlyArray<readonly [string, unknown]> =>
  Predicate.isString(wrapper.payloadType) && Predicate.isString(wrapper.payload)
    ? [["payload", Buffer.from(wrapper.payload, "base64").toString()]]
    : Object.entries(wrapper).filter(([key]) => wrappingKey.test(key))

/** The documents with the key `marker` that a file is, or that it wraps. */
export const documentsIn = (json: unknown, marker: string, position?: Position, depth = 0): ReadonlyArray<Found> => {
  if (depth > deepestWrapping) return []
  if (Array.isArray(json))
    return json.flatMap((inner, rank) => documentsIn(inner, marker, position?.at(rank), depth + 1))
  if (!Predicate.isObject(json)) return []
  if (marker in json) return [{ document: json, position }]
  return contentsOf(json).flatMap(([key, inner]) =>
    Predicate.isString(inner) && !jsonExcess(inner, fileJsonLimits)
      ? documentsIn(parsed(inner), marker, within(position?.at(key)), depth + 1)
      : documentsIn(inner, marker, position?.at(key), depth + 1),
  )
}

export const readDocuments = (
  { json, text }: Content,
  marker: string,
  read: (document: unknown, position: Position | undefined) => ReadonlyArray<Entry>,
): ReadonlyArray<Entry> =>
  documentsIn(json, marker, jsonPositions(text)).flatMap(({ document, position }, rank) =>
    inDocument(rank, read(document, position)),
  )
