import { maxAuditedReleases, type NpmAdvisory } from "@glacis/domain/firewall/proxy/audit-releases"
import { decodeInput } from "@glacis/domain/kernel/access/input"
import { TooLarge } from "@glacis/domain/kernel/errors"
import { plural } from "@glacis/domain/kernel/text"
import { Array as Arrays, Effect, Schema, Struct } from "effect"

/** The older audit protocol, of pnpm 10 and npm 6: it sends the tree of dependencies, and wants paths in return. */

/** One level only, so that a tree's depth costs no stack. */
const Node = Schema.Struct({
  name: Schema.optionalKey(Schema.String),
  version: Schema.optionalKey(Schema.String),
  dev: Schema.optionalKey(Schema.Boolean),
  optional: Schema.optionalKey(Schema.Boolean),
  dependencies: Schema.optionalKey(Schema.Record(Schema.String, Schema.Unknown)),
})
type Node = typeof Node.Type

const Root = Schema.fromJsonString(
  Schema.Struct({
    ...Node.fields,
    dependencies: Schema.Record(Schema.String, Schema.Record(Schema.String, Schema.Unknown)),
  }),
)

export interface Installed {
  readonly name: string
  readonly version: string
  /** Such as `app>express>qs`. */
  readonly path: string
  readonly dev: boolean
  readonly optional: boolean
}

const longestPath = 1000

const below = (path: string, key: string): string =>
  path === "" ? key : `${path.length > longestPath ? `${path.slice(0, longestPath)}...` : path}>${key}`

const toInstalled = (key: string, path: string, { version = "unknown", dev, optional }: Node): Installed => {
  const [, name = key, real = version] = /^npm:(.+)@([^@]+)$/.exec(version) ?? []
  return { name, version: real, path, dev: dev === true, optional: optional === true }
}

export const readTree = Effect.fnUntraced(function* (text: string) {
  const root = yield* decodeInput(Root, text)
  // pnpm's first level is the workspace's own folders, whose names must not be taken for the registry's.
  const startsWithFolders =
    root.name === undefined && !Object.values(root.dependencies).some((node) => "integrity" in node)
  const installed: Array<Installed> = []
  const parents: Array<readonly [string, Node]> = [["", root]]
  for (const [above, parent] of parents) {
    for (const [key, value] of Object.entries(parent.dependencies ?? {})) {
      if (parents.length > maxAuditedReleases)
        return yield* new TooLarge({ detail: `An audit may hold ${plural(maxAuditedReleases, "package")}` })
      const [path, node] = [below(above, key), yield* decodeInput(Node, value)]
      parents.push([path, node])
      if (parent !== root || !startsWithFolders) installed.push(toInstalled(key, path, node))
    }
  }
  return installed
})

const mostPaths = 20

export const treeReport = (installed: ReadonlyArray<Installed>, advisories: ReadonlyArray<NpmAdvisory>) => {
  const places = Arrays.groupBy(installed, ({ name, version }) => `${name}@${version}`)
  const placesOf = (name: string, version: string) => places[`${name}@${version}`]?.slice(0, mostPaths) ?? []
  const toAdvisory = ({ name, versions, ...advisory }: NpmAdvisory) => ({
    ...advisory,
    module_name: name,
    findings: versions.map((version) => ({ version, paths: placesOf(name, version).map(({ path }) => path) })),
  })
  const toAction = ({ id, name, versions }: NpmAdvisory) => ({
    action: "review",
    module: name,
    resolves: versions
      .flatMap((version) => placesOf(name, version))
      .map((place) => ({ id, ...Struct.pick(place, ["path", "dev", "optional"]), bundled: false })),
  })
  const rated = (level: NpmAdvisory["severity"]) => advisories.filter(({ severity }) => severity === level).length
  const [low, moderate, high, critical] = [rated("low"), rated("moderate"), rated("high"), rated("critical")]
  return {
    actions: advisories.map(toAction),
    advisories: Object.fromEntries(advisories.map((advisory) => [advisory.id, toAdvisory(advisory)])),
    muted: [],
    metadata: {
      vulnerabilities: { info: 0, low, moderate, high, critical },
      dependencies: installed.filter(({ dev }) => !dev).length,
      devDependencies: installed.filter(({ dev }) => dev).length,
      optionalDependencies: installed.filter(({ optional }) => optional).length,
      totalDependencies: installed.length,
    },
  }
}
