import { Predicate } from "effect"
import { FAILSAFE_SCHEMA, load } from "js-yaml"
import { refuseSwollen } from "../lockfiles/yaml-aliases.ts"
import { splitSpecifier } from "../npm/npm-specifier.ts"
import { tableAt, textAt, textsAt, valueAt } from "./document.ts"
import {
  type CatalogEntry,
  captures,
  type Dependency,
  declaresIf,
  inSemverRange,
  type Manifest,
  type ManifestKind,
  run,
} from "./manifest.ts"

export const npmLockCommands = {
  "package-lock.json": "npm install --package-lock-only --ignore-scripts",
  "pnpm-lock.yaml": "pnpm install --lockfile-only --ignore-scripts",
  "yarn.lock": "glacis run -- yarn install",
  "bun.lock": "bun install --save-text-lockfile --lockfile-only",
  "deno.lock": "deno install",
}

const toDependencies = ([key, written]: readonly [string, unknown]): ReadonlyArray<Dependency> => {
  if (!Predicate.isString(written) || /^(workspace:|link:|portal:|file:|[./]|~\/)/.test(written)) return []
  if (written.startsWith("catalog:"))
    return [{ name: key, catalogKey: `${written.slice("catalog:".length).trim() || "default"} ${key}` }]
  const [name, range] = /^npm:(?![\d^~<>=*])/.test(written)
    ? splitSpecifier(written.slice("npm:".length))
    : [key, written.replace(/^npm:/, "")]
  return [/[:/]/.test(range) ? { name, mayBeRenamed: true } : { name, accepts: inSemverRange(range) }]
}

/** pnpm, Yarn and bun write catalogs alike. */
const catalogIn = (document: unknown): ReadonlyArray<CatalogEntry> =>
  [["default", valueAt(document, "catalog")] as const, ...tableAt(document, "catalogs")].flatMap(([catalog, table]) =>
    tableAt(table).flatMap((entry) =>
      toDependencies(entry).map((dependency) => ({ ...dependency, catalogKey: `${catalog} ${entry[0]}` })),
    ),
  )

export const npmNamesIn = (text: string): ReadonlyArray<string> => captures(text, /((?:@[\w.-]{1,214}\/)?[\w.-]+)/g)

const readPackageJson = (text: string): Manifest => {
  const json: unknown = JSON.parse(text)
  const optional = tableAt(json, "optionalDependencies")
  const own = new Map([...tableAt(json, "devDependencies"), ...tableAt(json, "dependencies"), ...optional])
  const peers = tableAt(json, "peerDependencies").flatMap(toDependencies)
  const manager = textAt(json, "packageManager")?.split("@")[0] ?? "npm"
  const command = Object.entries(npmLockCommands).find(([format]) => format.startsWith(manager))?.[1]
  const overrides = [valueAt(json, "overrides"), valueAt(json, "resolutions"), valueAt(json, "pnpm", "overrides")]
  return {
    name: textAt(json, "name"),
    dependencies: [...[...own].flatMap(toDependencies), ...peers.map(({ name }) => ({ name, isConditional: true }))],
    // A packed dependency brings dependencies of its own.
    hasUnnamed: [...own.values()].some((written) => Predicate.isString(written) && /\.(tgz|tar\.gz)$/.test(written)),
    workspaces: [...textsAt(json, "workspaces"), ...textsAt(json, "workspaces", "packages")],
    overridden: overrides.flatMap((table) => tableAt(table).flatMap(([selector]) => npmNamesIn(selector))),
    catalog: [json, valueAt(json, "workspaces")].flatMap(catalogIn),
    remedy: command && run(command),
  }
}

export const npmKinds: ReadonlyArray<ManifestKind> = [
  {
    paths: /(^|\/)package\.json$/i,
    ecosystem: "npm",
    lockedBy: Object.keys(npmLockCommands),
    remedy: run(npmLockCommands["package-lock.json"]),
    read: readPackageJson,
  },
  {
    paths: /(^|\/)(pnpm-workspace\.yaml|\.yarnrc\.yml)$/i,
    ecosystem: "npm",
    lockedBy: [],
    remedy: "Mend the file.",
    read: (text) => ({
      dependencies: [],
      catalog: /^catalogs?:/m.test(text) ? catalogIn(refuseSwollen(load(text, { schema: FAILSAFE_SCHEMA }), text)) : [],
    }),
  },
  {
    paths: /(^|\/)bun\.lockb$/i,
    ecosystem: "npm",
    lockedBy: [],
    twin: (path) => path.slice(0, -1),
    isUnknownFormat: true,
    remedy: run(npmLockCommands["bun.lock"]),
    read: declaresIf(/./),
  },
]
