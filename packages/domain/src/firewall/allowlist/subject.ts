import { Effect, Result } from "effect"
import { type InvalidInput, invalidField } from "../../kernel/errors.ts"
import { Ecosystem, findEcosystem, normaliseName } from "../../packages/ecosystem.ts"
import { misnamedEcosystem, unheardOfEcosystem } from "../../packages/misnamed-ecosystem.ts"
import { isPossibleName } from "../../packages/possible-name.ts"
import { packageOfPurl, parsePurl } from "../../packages/purl.ts"
import type { EffectiveEntry } from "./entry.ts"

/** What an entry, a request or a question is about. */
export type EntrySubject = Pick<EffectiveEntry, "package_name" | "version" | "ecosystem" | "target_kind">

export const isPurl = (name: string): boolean => /^\s*pkg:/i.test(name)

const spelling = (ecosystem: string | null): string | null =>
  ecosystem && (findEcosystem(ecosystem) ?? ecosystem.toLowerCase())

/** The same for every spelling of a name and an ecosystem. */
export const subjectKey = ({ ecosystem, package_name, version }: Omit<EntrySubject, "target_kind">): string =>
  JSON.stringify([spelling(ecosystem), normaliseName(findEcosystem(ecosystem ?? ""), package_name), version])

const fromPurl = Effect.fnUntraced(function* (given: EntrySubject) {
  const purl = parsePurl(given.package_name)
  if (Result.isFailure(purl)) return yield* invalidField("package_name", `This is no package URL: ${purl.failure}`)
  const { ecosystem, name, version } = packageOfPurl(purl.success)
  if (given.ecosystem !== null && spelling(given.ecosystem) !== spelling(ecosystem)) {
    return yield* invalidField("ecosystem", `The package URL says ${ecosystem}, not ${given.ecosystem}`)
  }
  if (given.version !== null && version !== "" && given.version !== version) {
    return yield* invalidField("version", `The package URL says ${version}, not ${given.version}`)
  }
  return { ...given, ecosystem, package_name: name, version: version || given.version }
})

/** Skills and extensions have marketplaces of any name. */
const ecosystemFault = (
  { ecosystem, target_kind }: EntrySubject,
  test = misnamedEcosystem,
): InvalidInput | undefined => {
  const message = target_kind === "package" && ecosystem !== null ? test(ecosystem) : undefined
  return message === undefined ? undefined : invalidField("ecosystem", message)
}

/** Takes a package URL in place of the name, and refuses a misnamed ecosystem. */
export const resolveSubject = Effect.fnUntraced(function* (given: EntrySubject) {
  const subject: EntrySubject = isPurl(given.package_name) ? yield* fromPurl(given) : given
  return yield* ecosystemFault(subject) ?? Effect.succeed(subject)
})

const nameFault = ({ package_name, ecosystem, target_kind }: EntrySubject): InvalidInput | undefined => {
  const known = findEcosystem(ecosystem ?? "")
  const isPossible = (each: Ecosystem) => isPossibleName({ ecosystem: each, name: normaliseName(each, package_name) })
  if (target_kind !== "package" || (ecosystem !== null && known === undefined)) return undefined
  return (known === undefined ? Ecosystem.literals : [known]).some(isPossible)
    ? undefined
    : invalidField("package_name", `No ${known ?? "registry's"} package can have this name`)
}

/** npm and Cargo read `1.2` as a range, and no release of theirs has such a version. */
const versionFault = ({ ecosystem, version }: EntrySubject): InvalidInput | undefined => {
  if (version === null) return undefined
  const isSemver = ["npm", "crates.io"].includes(findEcosystem(ecosystem ?? "") ?? "")
  return /^latest$/i.test(version) || (isSemver && !/^v?\d+\.\d+\.\d/.test(version))
    ? invalidField("version", "Expected a whole version such as 1.2.0. No release has this one.")
    : undefined
}

/**
 * Why the entry can match no release, if so. Blocks are checked more strictly than allows: an allow that misses leaves
 * the package stopped, which somebody notices, but nobody notices a block that misses. An allow may also need to match
 * an odd line of a lockfile.
 */
export const subjectFault = (entry: EntrySubject & Pick<EffectiveEntry, "verdict">): InvalidInput | undefined => {
  if (isPurl(entry.package_name)) return invalidField("package_name", "Its name is a package URL")
  if (entry.verdict === "allow") return ecosystemFault(entry)
  return ecosystemFault(entry) ?? ecosystemFault(entry, unheardOfEcosystem) ?? nameFault(entry) ?? versionFault(entry)
}
