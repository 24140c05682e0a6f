import { LifecycleStore } from "@glacis/domain/intel/lifecycle/lifecycle-store"
import type { EolProduct, ReleaseCycle } from "@glacis/domain/intel/lifecycle/product"
import { distinct, maybe, maybeList } from "@glacis/domain/kernel/lenient"
import type { SyncRun } from "@glacis/domain/sync/source"
import { Array as Arrays, Duration, Effect, Option, Schema, Stream } from "effect"
import { instantOf } from "../../sync/dates.ts"
import { type Feed, fileUrl, pullFile } from "../../sync/feed.ts"
import { documentOf, unreadable } from "../../sync/files.ts"
import { saveSnapshot } from "../../sync/ingest.ts"

const text = maybe(Schema.String)

const Catalogue = Schema.Struct({ generated_at: Schema.String, result: Schema.Array(Schema.Unknown) })

const RawRelease = Schema.Struct({
  name: Schema.String,
  label: text,
  releaseDate: text,
  isLts: maybe(Schema.Boolean),
  eoasFrom: text,
  isEol: Schema.Boolean,
  eolFrom: text,
  eoesFrom: text,
  latest: maybe(Schema.Struct({ name: text })),
})

const decodeProduct = Schema.decodeUnknownOption(
  Schema.Struct({
    name: Schema.NonEmptyString,
    label: text,
    category: Schema.String,
    aliases: maybeList(Schema.String),
    tags: maybeList(Schema.String),
    identifiers: maybeList(Schema.Struct({ type: Schema.String, id: Schema.String })),
    links: maybe(Schema.Struct({ html: text })),
    releases: Schema.NonEmptyArray(RawRelease),
  }),
)

const day = (date: string | null | undefined): string | null => instantOf(date)?.slice(0, 10) ?? null

const toRelease = (release: typeof RawRelease.Type): ReleaseCycle => ({
  name: release.name,
  label: release.label ?? release.name,
  releasedOn: day(release.releaseDate),
  lts: release.isLts ?? false,
  activeSupportEndsOn: day(release.eoasFrom),
  endsOn: day(release.eolFrom),
  ended: release.isEol,
  extendedSupportEndsOn: day(release.eoesFrom),
  latest: release.latest?.name ?? null,
})

const readProduct = (raw: unknown): EolProduct | undefined => {
  const product = Option.getOrUndefined(decodeProduct(raw))
  if (product === undefined) return undefined
  const identifiers = (wanted: string): ReadonlyArray<string> =>
    product.identifiers?.flatMap(({ type, id }) => (type === wanted ? id : [])) ?? []
  return {
    slug: product.name,
    label: product.label ?? product.name,
    category: product.category,
    aliases: product.aliases ?? [],
    tags: product.tags ?? [],
    cpes: distinct(identifiers("cpe").map((cpe) => cpe.replace(/^cpe:\//, "cpe:2.3:"))),
    purls: identifiers("purl"),
    link: product.links?.html ?? null,
    releases: Arrays.map(product.releases, toRelease),
  }
}

const load = Effect.fnUntraced(function* (run: SyncRun, file: string) {
  const { generated_at, result } = yield* documentOf(file, Catalogue)
  const date = instantOf(generated_at)
  if (date === undefined) return yield* unreadable(file)("generated_at is no date")
  const { replaceProducts: replace } = yield* LifecycleStore
  yield* saveSnapshot(run, { file, date, records: Stream.fromIterable(result), decode: readProduct, replace })
})

export const eolFeed: Feed = {
  name: "eol",
  folder: "eol",
  title: "endoflife.date",
  licence: "MIT",
  notice: "Support dates are from endoflife.date, copyright its contributors, under the MIT licence.",
  every: Duration.hours(24),
  defaultUrl: "https://endoflife.date/api/v1/products/full",
  pull: (run, { url }) => pullFile(run, /\/full\/?$/.test(url) ? url : fileUrl(url, "full"), (file) => load(run, file)),
  recognises: (path) => /(\.json(\.gz)?|(^|\/)full)$/.test(path),
  load,
  count: LifecycleStore.use((store) => Effect.map(store.products, (products) => products.length)),
}
