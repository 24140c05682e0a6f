import { ProxiedEcosystem, proxiedEcosystems } from "@glacis/domain/firewall/proxy/ecosystems"
import type { PackageIndexes, ProxiedPackage } from "@glacis/domain/firewall/proxy/package-index"
import { plural } from "@glacis/domain/kernel/text"
import { type Listing, Registries } from "@glacis/domain/packages/registry/registry"
import { verdictSources } from "@glacis/domain/sync/coverage"
import type { Check } from "@glacis/domain/sync/doctor-check"
import { type Source, Sources } from "@glacis/domain/sync/source"
import type { Settings } from "@glacis/library/settings/settings"
import { scopesOf } from "@glacis/library/wiring/registries"
import { Effect } from "effect"
import { checkFileHost } from "./file-host-check.ts"

/** Gives a check for each of its addresses that fails. */
const faultsOf = ({ name, probes }: Source): Effect.Effect<ReadonlyArray<Check>> => {
  const state = verdictSources.includes(name) ? "failed" : "warning"
  const attempts = probes.map(({ setting, attempt }) =>
    Effect.match(attempt, {
      onSuccess: (): Array<Check> => [],
      onFailure: ({ detail }): Array<Check> => [
        { check: name, state, detail: `${detail}. ${setting} sets where it is fetched from.` },
      ],
    }),
  )
  return Effect.map(Effect.all(attempts, { concurrency: "unbounded" }), (faults) => faults.flat())
}

const checkFeeds = Effect.gen(function* () {
  const sources = yield* Sources
  const allowed = sources.filter(({ barred }) => barred === undefined)
  const faultsByFeed = yield* Effect.forEach(allowed, faultsOf, { concurrency: 16 })
  const faults = faultsByFeed.flat()
  const sound = faultsByFeed.filter(({ length }) => length === 0)
  const answering = `${sound.length} of ${plural(allowed.length, "feed")} answered`
  const detail = `${answering}; the settings rule out ${sources.length - allowed.length} more`
  return [{ check: "feeds", state: faults.length === 0 ? "ok" : "warning", detail } satisfies Check, ...faults]
})

type Finding = Omit<Check, "check">

interface RegistryProbe {
  readonly check: string
  readonly key: ProxiedPackage
  /** Where the operator sets its address and credentials. */
  readonly remedy: string
  readonly judge: (url: string, listing: Listing | null) => Finding
  /** For a package that is known to have files: the setting that names their registry. */
  readonly filesSetting?: string
}

/** Small packages that every mirror of the public registry can serve. */
const probedPackages: Readonly<Record<ProxiedEcosystem, string>> = { npm: "ms", PyPI: "six" }

const upstreamProbe = (ecosystem: ProxiedEcosystem, name: string, prefix: string): RegistryProbe => ({
  check: `${ecosystem} registry`,
  key: { ecosystem, name },
  remedy: `${prefix}_UPSTREAM sets its address, and ${prefix}_UPSTREAM_TOKEN its token`,
  filesSetting: `${prefix}_UPSTREAM`,
  judge: (url, listing) => {
    if (listing === null || listing.releases.length === 0) {
      return { state: "warning", detail: `${url} does not list ${name}. Is ${prefix}_UPSTREAM the registry's address?` }
    }
    if (listing.releases.some(({ publishedAt }) => publishedAt !== undefined)) {
      return { state: "ok", detail: `${url} answers, with dates` }
    }
    const remedies = `Name a registry that has them in ${prefix}_DATES_URL, or give the rules on age \`on_unknown: skip\``
    return { state: "warning", detail: `${url} gives no dates, so releases may be held for their age. ${remedies}.` }
  },
})

/** No package of a scope is known beforehand, so even a "not found" proves that the registry answers. */
const scopeProbe = (scope: string): RegistryProbe => ({
  check: `${scope} registry`,
  key: { ecosystem: "npm", name: `${scope}/glacis-doctor` },
  remedy: `${scope}:registry in your npm configuration sets its address`,
  judge: (url) => ({ state: "ok", detail: `${url} answers` }),
})

const checkRegistry = Effect.fnUntraced(function* ({ check, key, remedy, judge, filesSetting }: RegistryProbe) {
  const registries = yield* Registries
  const home = registries.homeOf(key)
  if (home?.access !== "open" || registries.isPrivate(key)) return []
  const failure = (cause: string): Finding => ({ state: "failed", detail: `${cause}. ${remedy}.` })
  const finding = yield* registries
    .fetch(key, [])
    .pipe(
      Effect.match({ onSuccess: (listing) => judge(home.url, listing), onFailure: ({ detail }) => failure(detail) }),
      Effect.timeoutOrElse({ duration: "30 seconds", orElse: () => Effect.succeed(failure(`${home.url} is silent`)) }),
    )
  const files = filesSetting && finding.state !== "failed" ? yield* checkFileHost(key, filesSetting) : []
  return [{ check, ...finding }, ...files]
})

/** Tries each feed and registry that the settings allow, from this machine. Fails for those that verdicts rest on. */
export const checkUpstreams = (
  settings: Settings,
): Effect.Effect<ReadonlyArray<Check>, never, Sources | Registries | PackageIndexes> => {
  const probes = [
    ...ProxiedEcosystem.literals.map((each) =>
      upstreamProbe(each, probedPackages[each], proxiedEcosystems[each].variablePrefix),
    ),
    ...Array.from(scopesOf(settings).keys(), scopeProbe),
  ]
  const all = Effect.all([checkFeeds, ...probes.map(checkRegistry)], { concurrency: "unbounded" })
  return Effect.map(all, (groups) => groups.flat())
}
