import { NotInCatalogue, type ReleaseCatalogue } from "@glacis/domain/inventory/fix/catalogue"
import { maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { Cache, Effect, Option, Schema } from "effect"
import type { FetchText } from "./fetch-text.ts"

const Dependency = Schema.Struct({
  name: Schema.String,
  req: Schema.String,
  optional: maybe(Schema.Boolean),
  kind: maybe(Schema.String),
  /** The crate's real name, where `name` is an alias. */
  package: maybe(Schema.String),
})

const IndexLine = Schema.Struct({ vers: Schema.String, yanked: maybe(Schema.Boolean), deps: maybeList(Dependency) })

const decodeLine = Schema.decodeUnknownOption(Schema.fromJsonString(IndexLine))

/** Like Cargo, it passes over the lines that it cannot read. */
export const readCrateIndex = (text: string): ReadonlyArray<typeof IndexLine.Type> =>
  text.split("\n").flatMap((line) => Option.toArray(decodeLine(line)))

const indexPathOf = (name: string): string =>
  name.length > 3
    ? `${name.slice(0, 2)}/${name.slice(2, 4)}/${name}`
    : `${name.length}/${name.length === 3 ? `${name[0]}/` : ""}${name}`

/** A sparse index of crates. */
export const cratesCatalogue = Effect.fnUntraced(function* (fetchText: FetchText) {
  const indexes = yield* Cache.make({
    capacity: 5000,
    lookup: (name: string) =>
      /^[\w-]{1,64}$/.test(name)
        ? Effect.map(fetchText(name, indexPathOf(name.toLowerCase())), readCrateIndex)
        : Effect.fail(new NotInCatalogue({ detail: `${name} is no crate's name` })),
  })
  return {
    versionsOf: (name) =>
      Effect.map(Cache.get(indexes, name), (lines) =>
        lines.flatMap(({ vers, yanked }) => (yanked ? [] : [{ version: vers }])),
      ),
    metadataOf: Effect.fnUntraced(function* ({ name, version }) {
      const line = (yield* Cache.get(indexes, name)).find(({ vers }) => vers === version)
      if (line === undefined) return yield* new NotInCatalogue({ detail: `the index lacks ${name}@${version}` })
      const needed = (line.deps ?? []).filter(({ kind }) => kind !== "dev")
      return {
        needs: needed.map((each) => ({ name: each.package ?? each.name, range: each.req, optional: !!each.optional })),
      }
    }),
  } satisfies ReleaseCatalogue
})
