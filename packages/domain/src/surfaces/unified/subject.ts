import { Effect, Option, Result } from "effect"
import type { MalwareVerdict } from "../../intel/malware/malware-facts.ts"
import type { MalwareStanding } from "../../intel/malware/malware-verdict.ts"
import type { Caller } from "../../kernel/access/caller.ts"
import { organizationIdOf } from "../../kernel/access/caller.ts"
import { invalidField } from "../../kernel/errors.ts"
import type { Ecosystem, PackageRef } from "../../packages/ecosystem.ts"
import { packageOfPurl, parsePurl } from "../../packages/purl.ts"
import { RegistryFacts, type RegistryQuery } from "../../packages/registry/registry-facts.ts"
import { examine } from "../../policy/facts/examine.ts"
import type { Examined } from "../../policy/facts/gather-facts.ts"
import { malwareHistory, type VersionVerdict } from "../../policy/facts/malware-history.ts"
import type { Coverage } from "../../sync/coverage.ts"
import { BlockTimeout } from "./blocks/block-timeout.ts"

/** A release, or a whole library, as one caller may know it. */
export interface PackageSubject {
  readonly identity: PackageRef & { readonly ecosystem: Ecosystem; readonly purl: string }
  readonly isLibrary: boolean
  readonly examined: Examined
  readonly coverage: Coverage
  readonly orgId: string | undefined
  /** The release's verdict, unless there is none or the caller may not see it. */
  readonly standing: MalwareStanding | null
  /** The verdicts on all the package's releases that the caller may see. */
  readonly history: ReadonlyArray<VersionVerdict>
  /** Some release is SUSPECT, and the caller may not know. */
  readonly hidesSuspects: boolean
  readonly registryTimedOut: boolean
}

const parse = (purl: string) =>
  Effect.mapError(Effect.fromResult(Result.map(parsePurl(purl), packageOfPurl)), (fault) =>
    invalidField("purl", `Expected a package URL, but ${fault}`),
  )

/** The firewall waits long for a registry. A query goes on without it, while the fetch finishes for the next one. */
const impatientRegistry = Effect.gen(function* () {
  const [facts, timeout] = [yield* RegistryFacts, yield* BlockTimeout]
  let timedOut = false
  const lookUp = (queries: ReadonlyArray<RegistryQuery>) =>
    facts.lookUp(queries.map(({ version, ...key }) => (version ? { ...key, version } : key))).pipe(
      Effect.timeoutOption(timeout),
      Effect.map((answers) => {
        timedOut = Option.isNone(answers)
        return Option.getOrElse(answers, () => [])
      }),
    )
  return { service: RegistryFacts.of({ ...facts, lookUp }), timedOut: () => timedOut }
})

export const subjectOf = Effect.fnUntraced(function* (purl: string, kind: "library" | "release", viewer: Viewer) {
  const request = yield* parse(purl)
  const isLibrary = kind === "library"
  if (!isLibrary && request.version === "") {
    return yield* invalidField("purl", "Expected a version, as in pkg:npm/lodash@4.17.20")
  }
  const registry = yield* impatientRegistry
  const { identity, examined, coverage } = yield* Effect.provideService(
    examine(isLibrary ? { ...request, version: "" } : request, viewer.caller, () => "purl"),
    RegistryFacts,
    registry.service,
  )
  const orgId = organizationIdOf(viewer.caller)
  const isVisible = ({ verdict }: { readonly verdict: MalwareVerdict }) => viewer.seesSuspects || verdict !== "SUSPECT"
  const history = malwareHistory(examined, orgId)
  return {
    identity,
    isLibrary,
    examined,
    coverage,
    orgId,
    standing: !isLibrary && examined.malware !== null && isVisible(examined.malware) ? examined.malware : null,
    history: history.filter(isVisible),
    hidesSuspects: !history.every(isVisible),
    registryTimedOut: registry.timedOut(),
  } satisfies PackageSubject
})

export const compromisedIn = ({ history }: PackageSubject): ReadonlyArray<VersionVerdict> =>
  history.filter(({ verdict }) => verdict === "MALICIOUS")

export interface Viewer {
  readonly caller: Caller
  /** Whether SUSPECT verdicts are shown. */
  readonly seesSuspects: boolean
}
