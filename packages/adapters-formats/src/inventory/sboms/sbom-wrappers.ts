import { fileJsonLimits, jsonExcess } from "@glacis/domain/kernel/json-limits"
import { Predicate, Result } from "effect"

const parsed = (text: string): unknown => Result.getOrUndefined(Result.try((): unknown => JSON.parse(text)))

/**
 * GitHub's API answers `{sbom}`. An attestation has it as `predicate`, perhaps under `Data`, in a signed envelope,
 * perhaps in a Sigstore bundle. `docker buildx imagetools` prints `{SPDX}`, perhaps for each platform.
 * `gh attestation verify` prints a list of statements.
 */
const wrappingKey =
  /^(sbom|bom|predicate|Data|dsseEnvelope|verificationResult|statement|SPDX|SBOM|AdditionalSPDXs|(linux|windows)\/[\w/]+)$/

const deepestWrapping = 8

const contentsOf = (wrapper: Readonly<Record<string, unknown>>): ReadonlyArray<unknown> =>
  Predicate.isString(wrapper.payloadType) && Predicate.isString(wrapper.payload)
    ? [Buffer.from(wrapper.payload, "base64").toString()]
    : Object.keys(wrapper).flatMap((key) => (wrappingKey.test(key) ? wrapper[key] : []))

/** The documents with the key `marker` that a file is, or that it wraps. */
export const documentsIn = (json: unknown, marker: string, depth = 0): ReadonlyArray<unknown> => {
  if (depth > deepestWrapping) return []
  if (Array.isArray(json)) return json.flatMap((inner) => documentsIn(inner, marker, depth + 1))
  if (!Predicate.isObject(json)) return []
  if (marker in json) return [json]
  return contentsOf(json).flatMap((inner) =>
    documentsIn(
      Predicate.isString(inner) && !jsonExcess(inner, fileJsonLimits) ? parsed(inner) : inner,
      marker,
      depth + 1,
    ),
  )
}
