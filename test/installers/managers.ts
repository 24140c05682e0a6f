import { pnpm12, yarn4 } from "./machine.ts"

const manifest = (fields) => JSON.stringify({ name: "app", version: "1.0.0", license: "MIT", ...fields })

const forNpm = {
  ecosystem: "npm",
  exactly: (name, version) => `${name}@${version}`,
  files: () => ({ "package.json": manifest() }),
}

const forPypi = { ecosystem: "PyPI", exactly: (name, version) => `${name}==${version}` }

const pnpm = {
  ...forNpm,
  add: "pnpm add",
  frozen: "pnpm install --frozen-lockfile",
  lockfile: "pnpm-lock.yaml",
  files: () => ({ "package.json": manifest(), "pnpm-workspace.yaml": "dangerouslyAllowAllBuilds: true\n" }),
}

const pip = "python3 -m pip"

/**
 * `add` takes a package, and `frozen` installs what `lockfile` pins. `files` gives a new project that lets these
 * packages run their scripts. With `followsLockfile`, a tool fetches from the lockfile's addresses, whatever its registry.
 * One that `hidesReasons` prints a refusal's status alone, so that only the summary of `glacis run` says why. One that
 * `callsMissing` prints only that when a version is left out and others remain; with `callsLockedMissing`, a locked one.
 */
export const managers = [
  { ...forNpm, id: "npm", add: "npm install", frozen: "npm ci", lockfile: "package-lock.json" },
  { ...pnpm, id: "pnpm10" },
  {
    ...pnpm,
    id: "pnpm12",
    links: pnpm12,
    callsLockedMissing: /Tarball server returned HTTP 403|not present in registry/,
  },
  {
    ...forNpm,
    id: "yarn1",
    add: "yarn add",
    frozen: "yarn install --frozen-lockfile",
    lockfile: "yarn.lock",
    followsLockfile: true,
  },
  {
    ...forNpm,
    id: "yarn4",
    add: "yarn add",
    frozen: "yarn install --immutable",
    lockfile: "yarn.lock",
    links: yarn4,
    callsMissing: /No candidates found/,
  },
  {
    ...forNpm,
    id: "bun",
    add: "bun add",
    frozen: "bun install --frozen-lockfile",
    lockfile: "bun.lock",
    files: (names) => ({ "package.json": manifest({ trustedDependencies: names }) }),
    hidesReasons: true,
  },
  {
    ...forPypi,
    id: "pip",
    add: `${pip} install --target site-packages`,
    lock: `${pip} freeze --path site-packages > requirements.txt`,
    frozen: `${pip} install --target site-packages -r requirements.txt`,
    lockfile: "requirements.txt",
    files: () => ({}),
  },
  {
    ...forPypi,
    id: "uv",
    add: "uv add",
    frozen: "uv sync --frozen",
    lockfile: "uv.lock",
    files: () => ({ "pyproject.toml": '[project]\nname = "app"\nversion = "1.0"\nrequires-python = ">=3.8"\n' }),
    followsLockfile: true,
  },
]
