import { Array as Arrays, Predicate } from "effect"
import { appsPathIn, hidesProductionNeeds, mixDependenciesIn } from "../manifests/mix.ts"
import { jsonPositions } from "../positions/json-positions.ts"
import { lineAt } from "../positions/position.ts"
import {
  type Entry,
  type Link,
  type Neighbours,
  notFromRegistry,
  placed,
  type Reader,
  release,
  unreadable,
} from "../reader.ts"
import { checkJsonSyntax } from "../syntax-errors.ts"

const token = /("(?:[^"\\\n]|\\.)*")(:(?=\s))?|:(?=")|:([\w@]+)|(\w+):|#.*|,(?=\s{0,200}[}\]])|=>|%?\{|\}|\bnil\b/g

const punctuation: Readonly<Record<string, string>> = { "=>": ",", "%{": "[", "{": "[", "}": "]", nil: "null" }

/** Rewrites Elixir's terms as JSON, line for line. Atoms become texts; tuples, lists and maps become flat lists. */
const toJson = (text: string): string =>
  text.replace(token, (found, quoted?: string, isKey?: string, atom?: string, key?: string) => {
    if (quoted !== undefined) return isKey ? `${quoted},` : quoted
    if (atom !== undefined) return `"${atom}"`
    return key === undefined ? (punctuation[found] ?? "") : `"${key}",`
  })

const listOf = (value: unknown): ReadonlyArray<unknown> => (Array.isArray(value) ? value : [])

const textOf = (value: unknown): string | undefined => (Predicate.isString(value) ? value : undefined)

/** An optional dependency is installed only if something else asks for it. */
const linksOf = (dependencies: unknown): ReadonlyArray<Link> =>
  listOf(dependencies).flatMap((dependency) => {
    const [name, range, options] = listOf(dependency)
    const isOptional = Arrays.chunksOf(listOf(options), 2).some(([key, value]) => key === "optional" && value === true)
    return Predicate.isString(name) && !isOptional ? { id: name, name, range: textOf(range) } : []
  })

const toEntries = (app: string, locked: unknown, line: number | undefined): ReadonlyArray<Entry> => {
  const [source, name, version, , , dependencies, , checksum] = listOf(locked)
  const node = { id: app, line }
  if (source === "git") return placed(node, notFromRegistry(app, textOf(name) ?? "git"))
  if (source !== "hex" || !Predicate.isString(name)) return [unreadable(app, "comes from neither Hex nor git")]
  const digests = Predicate.isString(checksum) ? [`sha256:${checksum}`] : undefined
  return placed({ ...node, dependencies: linksOf(dependencies), digests }, release("Hex", name, textOf(version)))
}

/** The project beside the lockfile, and the apps of its umbrella. */
const projectsOf = ({ companion, filesBelow }: Neighbours, locked: ReadonlySet<string>): ReadonlyArray<Entry> => {
  const apps = appsPathIn(companion("mix.exs") ?? "")
  const members =
    apps === undefined
      ? []
      : filesBelow().filter(
          (path) => path.startsWith(`${apps}/`) && /^\/[^/]+\/mix\.exs$/.test(path.slice(apps.length)),
        )
  const manifests = ["mix.exs", ...members]
  // What production needs unseen may be the very package that a tool for development brings.
  const isInDoubt =
    (apps !== undefined && members.length === 0) ||
    manifests.some((manifest) => hidesProductionNeeds(companion(manifest) ?? "", (name) => locked.has(name)))
  return manifests.flatMap((manifest): ReadonlyArray<Entry> => {
    const text = companion(manifest)
    if (text === undefined) return []
    const dependencies = mixDependenciesIn(text).map((declared) => ({
      ...declared,
      id: declared.name,
      dev: declared.dev && isInDoubt ? null : declared.dev,
    }))
    const name = /\bapp:\s*:(\w+)/.exec(text)?.[1] ?? ""
    return [{ kind: "project", ecosystem: "Hex", name, manifest, node: { dependencies } }]
  })
}

export const mixLock: Reader = {
  format: "mix.lock",
  paths: /(^|\/)mix\.lock$/i,
  entryMark: /\{:(hex|git),/,
  recognises: ({ text }) => /^\s*%\{/.test(text),
  needsMarker: true,
  companions: () => ["mix.exs"],
  read: (content) => {
    const json = toJson(content.text)
    checkJsonSyntax(json, { disallowComments: true })
    const positions = jsonPositions(json)
    const entries = Arrays.chunksOf(listOf(JSON.parse(json)), 2)
    return [
      ...projectsOf(content, new Set(entries.map(([app]) => String(app)))),
      ...entries.flatMap(([app, locked], index) => toEntries(String(app), locked, lineAt(positions, 2 * index))),
    ]
  },
}
