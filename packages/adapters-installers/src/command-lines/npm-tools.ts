import type { Install } from "@glacis/domain/firewall/installs/install"
import { addressedRelease } from "@glacis/domain/packages/download-address"
import { type Arguments, doubt, elsewhere, readArguments, type ToolReader, valuesOf } from "./install.ts"

const specifier = /^((?:@[\w.~-]+\/)?\w[\w.~-]*)(?:@([\w\s.*^~<>=|+-]*))?$/

/** `name`, `name@range`, `name@tag`, or an alias of one. */
export const npmPackage = (text: string): Install => {
  const release = addressedRelease(text)
  if (release !== undefined) return doubt(`${text} is fetched by its address`, release)
  const [, name, range] = specifier.exec(text.replace(/^(?:@?[^@]+@)?npm:/, "")) ?? []
  return name === undefined || /\.(tgz|tar|tar\.gz)$/.test(text)
    ? doubt(`${text} is not a registry package`)
    : { kind: "package", ecosystem: "npm", name, range: range ?? "" }
}

/** `create vite` runs `create-vite`, and `create @acme/app` runs `@acme/create-app`. */
const initializer = (text: string): string =>
  /^@[^/]+$/.test(text) ? text.replace(/^@[^@]+/, "$&/create") : text.replace(/^(@[^/]+\/)?/, "$1create-")

const valuedEverywhere =
  "--(.*registry|prefix|dir|cwd|filter|package|tag|omit|include|loglevel|cache|userconfig|before)"

const otherSource = (given: Arguments): ReadonlyArray<Install> =>
  given.flags.flatMap(([name]) =>
    /^--(.*registry|userconfig)$/.test(name)
      ? [elsewhere(name)]
      : /^--(tag|before)$/.test(name)
        ? [doubt(`${name} changes what is fetched`)]
        : [],
  )

export const npmRunner: ToolReader = (words) => {
  const given = readArguments(words, new RegExp(`^(${valuedEverywhere}|-p)$`), 1)
  const [command, ...passedOn] = given.positional
  const named = valuesOf(given, /^(-p|--package)$/).map(npmPackage)
  const implied = command === undefined ? [] : [npmPackage(command)]
  const run = implied.map((install): Install => (install.kind === "package" ? { ...install, binary: true } : install))
  return {
    installs: [...(named.length > 0 ? named : run), ...otherSource(given)],
    passedOn: [...valuesOf(given, /^(-c|--call)$/), ...(named.length > 0 ? given.positional : passedOn)],
  }
}

interface Manager {
  readonly lockfiles: ReadonlyArray<string>
  readonly runs: RegExp
  /** Its own flags that take a value: `-w` does for npm, and does not for pnpm. */
  readonly valued?: string
  readonly installsWhenBare?: true
}

const adds = /^(add|a|i|in|ins|inst|insta|instal|install|isnt|isnta|isntal|isntall|it|install-test)$/
const installsLocked = /^(ci|cit|ic|clean-install|install-clean|install-ci-test)$/

const manager =
  ({ lockfiles, runs, valued = "--cwd", installsWhenBare }: Manager): ToolReader =>
  (words) => {
    const given = readArguments(words, new RegExp(`^(${valuedEverywhere}|${valued})$`))
    const bare = installsWhenBare && !given.flags.some(([name]) => /^(-v|-h|--version|--help)$/.test(name))
    const [verb = bare ? "install" : "", ...names] = given.positional.filter((word, at) => at > 0 || word !== "global")
    const after = words.slice(words.indexOf(verb) + 1)
    if (runs.test(verb)) return npmRunner([...words.slice(0, words.indexOf(verb)), ...after])
    if (/^(create|init)$/.test(verb) && names[0] !== undefined) {
      return { installs: [npmPackage(initializer(names[0])), ...otherSource(given)], passedOn: after.slice(1) }
    }
    if (/^(up|update|upgrade)$/.test(verb) || (verb === "audit" && names[0] === "fix")) {
      return {
        installs: [
          doubt(`${verb} chooses its versions as it runs`),
          ...names.filter((name) => /.@/.test(name)).map(npmPackage),
        ],
      }
    }
    if (!adds.test(verb) && !installsLocked.test(verb)) return undefined
    const named = [...names.map(npmPackage), ...otherSource(given)]
    const isGlobal = given.positional[0] === "global" || valuesOf(given, /^(-g|--global)$/).length > 0
    if (isGlobal && names.length > 0) return { installs: named }
    if (valuesOf(given, /^(--prefix|--dir|--cwd|-C)$/).length > 0)
      return { installs: [...named, doubt("it installs another folder's project")] }
    if (names.length > 0) return { installs: [...named, { kind: "project", lockfiles, frozen: false, implied: true }] }
    const frozen = installsLocked.test(verb) || valuesOf(given, /^--(frozen-lockfile|immutable)$/).length > 0
    return { installs: [{ kind: "project", lockfiles, frozen }, ...named] }
  }

export const npmTools: ReadonlyArray<readonly [RegExp, ToolReader]> = [
  [
    /^npm$/,
    manager({
      lockfiles: ["npm-shrinkwrap.json", "package-lock.json"],
      runs: /^(exec|x)$/,
      valued: "-w|--workspace|-C",
    }),
  ],
  [/^pnpm$/, manager({ lockfiles: ["pnpm-lock.yaml"], runs: /^dlx$/, valued: "-C|-F" })],
  [/^yarn$/, manager({ lockfiles: ["yarn.lock"], runs: /^dlx$/, installsWhenBare: true })],
  [/^bun$/, manager({ lockfiles: ["bun.lock"], runs: /^x$/ })],
  [/^(npx|pnpx|bunx)$/, npmRunner],
]
