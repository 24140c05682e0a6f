import { resolvers } from "@glacis/adapters-upstream/packages/resolve-range"
import { webLayer } from "@glacis/adapters-upstream/web/web"
import { normaliseName } from "@glacis/domain/packages/ecosystem"
import { Registries } from "@glacis/domain/packages/registry"
import { Effect, Layer } from "effect"
import { registriesOf } from "../../wiring/registries.ts"
import type { Settings } from "../../wiring/settings.ts"
import { version as glacisVersion } from "../../wiring/version.ts"
import type { Wanted } from "./expand.ts"

/** What stays unresolved is judged all the same, under its range: a report may cover every version. */
const resolveOne = Effect.fnUntraced(function* (wanted: Wanted) {
  const { ecosystem, name } = wanted
  if (wanted.kind === "release") return { ecosystem, name, version: wanted.version, resolved: true }
  const { pinned, pick } = resolvers[wanted.ecosystem]
  const registries = yield* Registries
  const fromRegistry = registries
    .fetch({ ecosystem: wanted.ecosystem, name: normaliseName(wanted.ecosystem, name) }, [])
    .pipe(
      Effect.map((listing) => (listing === null ? undefined : pick(listing, wanted.range))),
      Effect.timeout(registries.deadlineMillis),
      Effect.orElseSucceed(() => undefined),
    )
  const version = pinned(wanted.range) ?? (yield* fromRegistry)
  // In brackets, so that a range such as `2.0` is not taken for a version.
  return { ecosystem, name, version: version ?? `(${wanted.range || "latest"})`, resolved: version !== undefined }
})

/** Asks this machine's registries, as the installer is about to. */
export const resolveAll = (wanted: ReadonlyArray<Wanted>, settings: Settings) => {
  const { registries, offline } = settings
  const web = webLayer({ offline, namedUrls: registries.named, userAgent: `glacis/${glacisVersion}` })
  return Effect.forEach(wanted, resolveOne, { concurrency: 8 }).pipe(
    Effect.map((all) => ({
      packages: all.map(({ ecosystem, name, version }) => ({ ecosystem, name, version, files: [] })),
      unresolved: all.filter(({ resolved }) => !resolved),
    })),
    Effect.provide(Layer.provide(registriesOf(settings), web)),
  )
}
