import type { SourcedRelease } from "@glacis/domain/inventory/inventory"
import { Array as Arrays } from "effect"
import type { Lockfile } from "../read-lockfile.ts"
import { fromRegistry } from "../reader.ts"
import { sourceOf, toSourceUrl } from "../sources.ts"
import { indexOptionsIn } from "./requirement-lines.ts"
import { requirements } from "./requirements.reader.ts"

/**
 * pip asks every index for every name, so a requirements file keeps its names private only if none of its indexes is
 * public.
 */
const ownIndexIn = (text: string): string | undefined => {
  const { main, extra } = indexOptionsIn(text)
  return extra.every((url) => toSourceUrl(url) !== undefined) ? main : undefined
}

/** An index counts for the whole install: for the files that include its file, and for all that those include. */
export const requirementSources = (
  lockfiles: ReadonlyMap<string, Lockfile>,
  includesOf: (path: string) => ReadonlyArray<string>,
): ReadonlyArray<SourcedRelease> => {
  const lists = new Map([...lockfiles].filter(([, { format }]) => format === requirements.format))
  const indexes = new Map<string, string>()
  for (const [path, { text }] of lists) {
    const index = ownIndexIn(text)
    if (index !== undefined) indexes.set(path, index)
  }
  if (indexes.size === 0) return []
  const includers = Arrays.groupBy(
    [...lists.keys()].flatMap((path) => includesOf(path).map((included) => ({ path, included }))),
    ({ included }) => ` ${included}`,
  )
  // A loop over a map also visits what is added meanwhile.
  const spread = (neighboursOf: (path: string) => ReadonlyArray<string>) => {
    for (const [path, index] of indexes)
      for (const other of neighboursOf(path)) if (!indexes.has(other)) indexes.set(other, index)
  }
  spread((path) => includers[` ${path}`]?.map((includer) => includer.path) ?? [])
  spread(includesOf)
  return [...indexes].flatMap(([path, index]) =>
    fromRegistry(index, lists.get(path)?.entries ?? []).flatMap((entry) =>
      entry.kind === "package" && entry.downloads === undefined ? (sourceOf(entry, path) ?? []) : [],
    ),
  )
}
