import type { Component, DependencyGraph, Location } from "@glacis/domain/inventory/graph/graph"

const keyOf = (
  file: string,
  { ecosystem = "", name, version = "" }: Pick<Component, "ecosystem" | "name" | "version">,
) => [file, ecosystem, name, version].join("\0")

/**
 * Tells where a scanned file has an entry: its first line in each file, as a build of several modules spans many.
 * Without a line it gives the file alone.
 */
export const entryLocator = (graphs: ReadonlyArray<DependencyGraph>) => {
  const entries = new Map<string, Map<string, Location>>()
  for (const { file, components } of graphs) {
    for (const component of components) {
      if (component.kind === "project") continue
      const key = keyOf(file, component)
      const known = entries.get(key) ?? new Map<string, Location>()
      if (!known.has(component.location.file)) entries.set(key, known.set(component.location.file, component.location))
    }
  }
  return (file: string, entry: Pick<Component, "ecosystem" | "name" | "version">): ReadonlyArray<Location> => [
    ...(entries.get(keyOf(file, entry))?.values() ?? [{ file, line: null }]),
  ]
}
