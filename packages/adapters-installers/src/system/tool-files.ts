import { join } from "node:path"
import type { ProxiedEcosystem } from "@glacis/domain/firewall/proxy/ecosystems"
import type { Environment } from "@glacis/domain/kernel/environment"
import { load } from "js-yaml"
import type { ProxyAddresses } from "../launch/proxy-addresses.ts"
import { userNpmrcPath } from "../npm/npm-config.ts"
import { applyChange, type Change, type Edit, swapAddress } from "../settings/edits.ts"
import { settingIn } from "../settings/sources.ts"
import { configHome, homeOf, pipConfigPath } from "../settings/user-files.ts"

export interface ToolFile {
  readonly path: string
  readonly changes: ReadonlyArray<Change>
  /** Whether the settings belong under `[global]`. */
  readonly sectioned?: true
}

const npmrc = (key: string, value: string): Change => ({ key: `[ \\t]*${key}[ \\t]*=`, line: () => `${key}=${value}` })

const withLoopback = (previous: string): string => {
  const hosts = [settingIn(load, previous, "unsafeHttpWhitelist") ?? [], "127.0.0.1"].flat()
  return `unsafeHttpWhitelist: ${JSON.stringify([...new Set(hosts)])}`
}

export interface DefaultUpstream {
  readonly url: string
  readonly isPublic: boolean
}

/** pnpm and bun read npm's file. */
export const toolFiles = (
  environment: Environment,
  { npm, PyPI: pypi }: ProxyAddresses["defaults"],
  upstream: DefaultUpstream,
): ReadonlyArray<ToolFile> => {
  const files: Readonly<Record<ProxiedEcosystem, ReadonlyArray<ToolFile>>> = {
    npm: [
      {
        path: userNpmrcPath(environment),
        changes: [
          npmrc("registry", npm),
          // Without any token, `npm publish` says to sign in and never hears from the proxy what to do instead.
          npmrc(`${npm.replace("http:", "")}:_authToken`, "unused"),
          npmrc("omit-lockfile-registry-resolved", "true"),
          // By itself npm redirects only those addresses of a lockfile that name the public registry.
          ...(upstream.isPublic ? [] : [npmrc("replace-registry-host", new URL(upstream.url).hostname)]),
        ],
      },
      {
        path: join(homeOf(environment), ".yarnrc"),
        changes: [{ key: '"?registry"? ', line: () => `registry "${npm}"` }],
      },
      {
        path: join(homeOf(environment), ".yarnrc.yml"),
        changes: [
          { key: '"?npmRegistryServer"?:', line: () => `npmRegistryServer: "${npm}"`, continues: true },
          { key: '"?unsafeHttpWhitelist"?:', line: withLoopback, continues: true },
        ],
      },
    ],
    PyPI: [
      {
        path: pipConfigPath(environment),
        changes: [{ key: "index[-_]url[ \\t]*[=:]", line: () => `index-url = ${pypi}`, continues: true }],
        sectioned: true,
      },
      {
        path: join(configHome(environment), "uv/uv.toml"),
        changes: [{ key: "[ \\t]*index-url[ \\t]*=", line: () => `index-url = "${pypi}"` }],
      },
    ],
  }
  return Object.values(files).flat()
}

/** A registry's address as a file spells it, and the proxy's for it. */
export type Swap = readonly [from: string, to: string]

/** A default registry that has an address of its own at the proxy keeps that. */
const unlessSwapped = (change: Change): Change => ({
  ...change,
  line: (previous) => (/:\d+\/via\//.test(previous) ? previous.trimEnd() : change.line(previous)),
})

export const editFile = (given: string, { changes, sectioned }: ToolFile, swaps: ReadonlyArray<Swap>) => {
  const edits: Array<Edit> = []
  let original = given
  for (const [from, to] of swaps) {
    const swapped = swapAddress(original, from, to)
    original = swapped?.text ?? original
    if (swapped !== undefined) edits.push(swapped.edit)
  }
  const section = /^\uFEFF?\[global\].*\r?\n/m
  const header = sectioned && !section.test(`${original}\n`) ? "[global]\n" : ""
  let text = original.replace(/^\uFEFF?/, (mark) => mark + header).replace(/\[global\]$/, "$&\n")
  const start = (sectioned ? section : /^\uFEFF?(?:---\r?\n)?/).exec(text)
  const home = start === null ? 0 : start.index + start[0].length
  for (const change of changes) {
    const applied = applyChange(text, home, unlessSwapped(change))
    text = applied.text
    edits.push(applied.edit)
  }
  return { text, header, edits }
}
