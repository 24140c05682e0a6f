import type { Install } from "@glacis/domain/firewall/installs/install"
import { addressedRelease } from "@glacis/domain/packages/download-address"
import { type Arguments, byVerb, doubt, elsewhere, readArguments, type ToolReader, valuesOf } from "./install.ts"

const requirement = /^([a-z\d][\w.-]*)\s*(?:\[([^\]]*)\]\s*)?([<>=!~][\w\s.*+!<>=~,-]*)?(?:;.*)?$/i

const pypiPackage = (text: string): Install => {
  const [, name, extras, range = ""] = requirement.exec(text.trim()) ?? []
  return name === undefined || /\.(whl|zip|tar\.gz)$/.test(name)
    ? doubt(`${text} is not a registry package`, addressedRelease(text))
    : { kind: "package", ecosystem: "PyPI", name, range: range.replace(/\s/g, ""), extras: extras?.split(",") }
}

/** uv's tools are also written `ruff@0.3.0` and `ruff@latest`. */
const pypiTool = (text: string): Install => pypiPackage(text.replace(/@latest$/, "").replace(/@(?=\d)/, "=="))

const sources = "-i|-f|--(index|index-url|extra-index-url|default-index|find-links|source)"
const limits = "-c|--(constraints?|overrides?)"
const files = "-r|--(with-)?requirements?"
const settings =
  "-t|-p|-G|-E|--(target|prefix|root|python|group|extra|optional|package|directory|project|(no|only)-binary)"
const valued = new RegExp(`^(${sources}|${limits}|${files}|${settings}|-e|--editable|--from|--spec|--with)$`)

const fromFlags = (given: Arguments): ReadonlyArray<Install> => [
  ...valuesOf(given, new RegExp(`^(${files})$`)).map((path): Install => ({ kind: "requirements", path })),
  ...valuesOf(given, /^(-e|--editable)$/).map((path) => doubt(`${path} is not a registry package`)),
  ...valuesOf(given, /^--with$/).flatMap((list) => list.split(/,(?=\s*[a-z])(?![^[]*\])/i).map(pypiTool)),
  ...given.flags.flatMap(([name]) => (new RegExp(`^(${sources})$`).test(name) ? [elsewhere(name)] : [])),
  ...given.flags.flatMap(([name]) =>
    new RegExp(`^(${limits}|--pre)$`).test(name) ? [doubt(`${name} changes what is fetched`)] : [],
  ),
]

const installer =
  (read: (text: string) => Install): ToolReader =>
  (words) => {
    const given = readArguments(words, valued)
    const installs = [...given.positional.map(read), ...fromFlags(given)]
    return { installs: installs.length > 0 ? installs : [doubt("it names no package")] }
  }

const runner: ToolReader = (words) => {
  const given = readArguments(words, valued, 1)
  const from = valuesOf(given, /^--(from|spec)$/)
  const tools = from.length > 0 ? from : given.positional.slice(0, 1)
  return { installs: [...tools.map(pypiTool), ...fromFlags(given)], passedOn: given.positional.slice(1) }
}

const run: ToolReader = (words) => {
  const given = readArguments(words, valued, 1)
  return { installs: fromFlags(given), passedOn: given.positional }
}

const sync: ToolReader = (words) => {
  const given = readArguments(words, valued)
  const locked =
    valuesOf(given, /^--(frozen|locked)$/).length > 0 && valuesOf(given, /^--(directory|project)$/).length === 0
  const project: Install = { kind: "project", lockfiles: ["uv.lock"], frozen: true }
  return { installs: locked ? [project] : [project, doubt("without --locked, it may resolve beyond uv.lock")] }
}

/** Poetry also writes `demo@^1.2` and `demo@1.2`. A caret or a tilde is resolved as the lowest bound alone. */
const poetryPackage = (text: string): Install =>
  pypiTool(text.replace(/@?[\^~](?=\d)/, ">=").replace(/@(?=[<>=!~])/, ""))

const adding =
  (read: (text: string) => Install, lockfile: string): ToolReader =>
  (words) => ({
    installs: [
      ...(installer(read)(words)?.installs ?? []),
      { kind: "project", lockfiles: [lockfile], frozen: true, implied: true },
    ],
  })

const fromLock =
  (lockfile: string): ToolReader =>
  () => ({ installs: [{ kind: "project", lockfiles: [lockfile], frozen: true }] })

const updating: ToolReader = () => ({ installs: [doubt("it chooses its versions as it runs")] })

const pipInstall = installer(pypiPackage)

const pip = byVerb(valued, {
  install: pipInstall,
  download: pipInstall,
  wheel: pipInstall,
  sync: installer((path) => ({ kind: "requirements", path })),
})

const tool = byVerb(valued, {
  install: installer(pypiTool),
  inject: installer(pypiTool),
  run: runner,
  upgrade: updating,
})

const poetry = byVerb(valued, {
  add: adding(poetryPackage, "poetry.lock"),
  install: fromLock("poetry.lock"),
  sync: fromLock("poetry.lock"),
  update: updating,
  self: byVerb(valued, { add: installer(poetryPackage) }),
})

const pipenv = byVerb(valued, {
  install: adding(pypiPackage, "Pipfile.lock"),
  sync: fromLock("Pipfile.lock"),
  update: updating,
})

export const pythonTools: ReadonlyArray<readonly [RegExp, ToolReader]> = [
  [/^pip[\d.]*$/, pip],
  [/^uv$/, byVerb(valued, { add: adding(pypiPackage, "uv.lock"), pip, tool, run, sync })],
  [/^uvx$/, runner],
  [/^pipx$/, tool],
  [/^poetry$/, poetry],
  [/^pipenv$/, pipenv],
  [/^(pdm|rye)$/, byVerb(valued, { add: pipInstall, install: updating, sync: updating, update: updating })],
]
