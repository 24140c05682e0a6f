import { distinct, entriesOf, maybe, maybeMap } from "@glacis/domain/kernel/lenient"
import { Array as Arrays, Predicate, Schema } from "effect"
import { tableAt, textAt, textsAt, valueAt } from "../manifests/document.ts"
import { jsonPositions } from "../positions/json-positions.ts"
import { lineAt, type Position } from "../positions/position.ts"
import { type Entry, type Link, notFromRegistry, placed, type Reader, release } from "../reader.ts"
import { denoProjects } from "./deno-projects.ts"
import { npmEntries, splitSpecifier } from "./npm-specifier.ts"

const Package = Schema.Struct({
  integrity: maybe(Schema.String),
  tarball: maybe(Schema.String),
  dependencies: maybe(Schema.Unknown),
  optionalDependencies: maybe(Schema.Unknown),
})

const decodePackages = Schema.decodeUnknownSync(maybeMap(Package).schema)

type Registry = "npm" | "jsr"

/** Where each version of the format keeps its tables. */
const placesIn = (version: string | undefined): Record<Registry | "specifiers", ReadonlyArray<string>> => {
  if (version === "2") return { specifiers: ["npm", "specifiers"], npm: ["npm", "packages"], jsr: ["jsr"] }
  const top = version === "3" ? ["packages"] : []
  if (!/^[345]$/.test(version ?? "3")) throw new Error(`its version, ${version?.slice(0, 20)}, is unknown`)
  return { specifiers: [...top, "specifiers"], npm: [...top, "npm"], jsr: [...top, "jsr"] }
}

/** A key is `name@version`, followed by the peers that it was resolved with, as in `a@1.0.0_react@18.2.0`. */
const releaseOfKey = (key: string): readonly [name: string, version: string] => {
  const [name, rest] = splitSpecifier(key)
  return [name, rest.split("_")[0] ?? ""]
}

const servedFromNpm =
  /^https:\/\/(?:esm\.sh(?:\/v\d+|\/stable)?|unpkg\.com|cdn\.jsdelivr\.net\/npm|cdn\.skypack\.dev)\/\*?((?:@[\w.-]+\/)?[\w.-]+)@(\d+\.\d+\.\d+[\w.-]*)/

/** One entry for each module that is imported by URL, however many files it has. */
const remoteEntries = (remote: unknown, positions: Position | undefined): ReadonlyArray<Entry> => {
  const moduleOf = (url: string): string => /^[^?#]*?[^/]@[^/?#]+|^\w+:\/\/[^/]+/.exec(url.slice(0, 500))?.[0] ?? url
  const urls = tableAt(remote).map(([url]) => url)
  return Object.values(Arrays.groupBy(urls, (url) => `:${moduleOf(url)}`)).flatMap(([url]) => {
    const [, name, version] = servedFromNpm.exec(url) ?? []
    const listed = notFromRegistry(moduleOf(url).replace(/^\w+:\/\/([^/]*@(?=[^/]*\.))?/, ""), "a URL")
    return placed(
      { line: lineAt(positions, url) },
      ...(name === undefined ? [listed] : [release("npm", name, version), listed]),
    )
  })
}

export const denoLock: Reader = {
  format: "deno.lock",
  paths: /(^|\/)deno\.lock$/i,
  recognises: ({ json }) =>
    /^\d$/.test(textAt(json, "version") ?? "") &&
    ["specifiers", "remote"].some((key) => Predicate.hasProperty(json, key)),
  companions: () => ["deno.json", "deno.jsonc", "package.json"],
  read: (content) => {
    const { json, text } = content
    const [version, positions] = [textAt(json, "version"), jsonPositions(text)]
    const places = placesIn(version)
    if (version === undefined) return remoteEntries(json, positions)
    const packages = (["npm", "jsr"] as const).flatMap((registry) =>
      entriesOf(decodePackages(valueAt(json, ...places[registry]) ?? null)).map(([key, locked]) => ({
        ...locked,
        registry,
        key,
      })),
    )

    // A dependency is named by its specifier, by its key, or by its name alone if that has only one entry.
    const ids = new Map(
      packages.map(({ registry, key }) => [`${registry}:${splitSpecifier(key)[0]}`, `${registry}:${key}`]),
    )
    for (const [specifier, resolved] of tableAt(json, ...places.specifiers)) {
      if (!Predicate.isString(resolved)) continue
      const asked = version === "2" ? `npm:${specifier}` : specifier
      const name = `${asked.slice(0, "npm:".length)}${splitSpecifier(asked.slice("npm:".length))[0]}`
      ids.set(asked, version === "2" ? `npm:${resolved}` : version === "3" ? resolved : `${name}@${resolved}`)
    }
    const idOf = (specifier: string): string => ids.get(specifier) ?? specifier
    const linksOf = (registry: Registry, listed: unknown): ReadonlyArray<Link> =>
      distinct([...textsAt(listed), ...textsAt(tableAt(listed).map(([, key]) => key))]).map((named) => {
        if (registry === "jsr") return { id: idOf(named) }
        const key = `npm:${named.replace(/^.+?@npm:/, "")}`
        return { id: splitSpecifier(key.slice("npm:".length))[1] === "" ? idOf(key) : key }
      })

    const specifiers = tableAt(json, ...places.specifiers).map(([specifier]) => specifier)
    return [
      ...denoProjects(content, valueAt(json, "workspace"), specifiers, idOf),
      ...packages.flatMap(({ registry, key, integrity, tarball, dependencies, optionalDependencies }) => {
        const [name, locked] = releaseOfKey(key)
        const node = {
          id: `${registry}:${key}`,
          line: lineAt(positions, ...places[registry], key),
          dependencies: [...linksOf(registry, dependencies), ...linksOf(registry, optionalDependencies)],
          digests: integrity ? [registry === "npm" ? integrity : `sha256:${integrity}`] : undefined,
        }
        const pin = { name, version: locked, address: tarball ?? undefined, integrity: integrity ?? undefined }
        return placed(node, ...(registry === "npm" ? npmEntries(pin) : [release("JSR", name, locked)]))
      }),
      ...remoteEntries(valueAt(json, "remote"), positions.at("remote")),
    ]
  },
}
