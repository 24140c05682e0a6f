import { Result } from "effect"
import { canonicalCveId } from "../intel/cve/cve-id.ts"
import type { ReleaseKey } from "../intel/malware/verdict-store.ts"
import { isCveId } from "../packages/advisories/finding.ts"
import { findEcosystem, normaliseName } from "../packages/ecosystem.ts"
import { packageOfPurl, parsePurl, purlOfPackage } from "../packages/purl.ts"
import { maxVersionLength } from "../packages/versions/version.ts"
import type { JobKind } from "./job.ts"

/** One spelling for each target, so that equal requests are seen as duplicates. Fails with what was expected. */
export const canonicalTarget = (kind: JobKind, target: string): Result.Result<string, string> => {
  if (kind === "CVE_ANALYSIS") {
    return isCveId(canonicalCveId(target)) ? Result.succeed(canonicalCveId(target)) : Result.fail("Expected a CVE id")
  }
  const parsed = Result.mapError(parsePurl(target), (fault) => `Expected a package URL, but ${fault}`)
  return Result.flatMap(Result.map(parsed, packageOfPurl), ({ ecosystem, name, version }) => {
    if (kind === "PACKAGE_SCAN" && version === "") return Result.fail("Expected a package URL with a version")
    if (kind !== "PACKAGE_SCAN" && version !== "") return Result.fail("Expected a package URL without a version")
    if (version.length > maxVersionLength || /\p{Cc}/u.test(name + version))
      return Result.fail("Expected a valid name and version")
    return Result.succeed(purlOfPackage({ ecosystem, name: normaliseName(findEcosystem(ecosystem), name), version }))
  })
}

/** Nothing for a target that is no package of a known ecosystem. */
export const releaseOfTarget = (target: string): ReleaseKey | undefined => {
  const named = Result.getOrUndefined(Result.map(parsePurl(target), packageOfPurl))
  const ecosystem = findEcosystem(named?.ecosystem ?? "")
  return named && ecosystem && { ecosystem, name: normaliseName(ecosystem, named.name), version: named.version }
}
