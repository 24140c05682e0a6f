import { type ProxiedPackage, refusedFolder } from "@glacis/domain/firewall/proxy/package-index"
import { normaliseName } from "@glacis/domain/packages/ecosystem"
import { Result } from "effect"

export const npmPath = "/registry/npm/"
export const pypiPath = "/registry/pypi/simple"

/** What a registry request asks for. */
export type Target =
  | { readonly kind: "listing" | "tags"; readonly key: ProxiedPackage }
  | { readonly kind: "manifest"; readonly key: ProxiedPackage; readonly spec: string }
  | { readonly kind: "file" | "metadata"; readonly key: ProxiedPackage; readonly file: string }
  | { readonly kind: "relay"; readonly path: string; readonly name: string }
  | { readonly kind: "audit"; readonly protocol: "bulk" | "tree" }
  | { readonly kind: "ping" | "account" }

const npmName = "((?:@[^/]+/)?[^/@-][^/]*|(?:@[^/]+/)?-[^/]+)"
const pypiFile = `files/([^/]+)/(?:${refusedFolder})?([^/]+)`
const npm = (name: string): ProxiedPackage => ({ ecosystem: "npm", name })
const pypi = (name: string): ProxiedPackage => ({ ecosystem: "PyPI", name: normaliseName("PyPI", name) })

const under = (root: string, pattern: string): RegExp => new RegExp(`^/registry/${root}/${pattern}$`)

/** Matched against the decoded path, so `@s%2fname`, `@s%2Fname` and `@s/name` are one. The first that fits counts. */
const patterns: ReadonlyArray<readonly [RegExp, (first: string, second: string, url: string) => Target]> = [
  [under("npm", "-/ping"), () => ({ kind: "ping" })],
  [under("npm", "-/(?:whoami|npm/v1/(?:user|tokens)|org/.+|team/.+)"), () => ({ kind: "account" })],
  [under("npm", "-/npm/v1/security/advisories/bulk"), () => ({ kind: "audit", protocol: "bulk" })],
  [under("npm", "-/npm/v1/security/audits(?:/quick)?"), () => ({ kind: "audit", protocol: "tree" })],
  [
    under("npm", "-/(?:npm/v1/keys|v1/search|npm/v1/attestations/((?:@[\\w.-]+/)?[\\w.-]+)@[\\w.+-]+)"),
    (name, _, url) => ({ kind: "relay", name, path: url.slice(npmPath.length - 1) }),
  ],
  [under("npm", `-/package/${npmName}/dist-tags`), (name) => ({ kind: "tags", key: npm(name) })],
  // npm keeps the path of a mirror when it points a lockfile's address at another registry.
  [
    under("npm", `(?:[^/@]+/)*${npmName}/-/(?:@[^/]+/)?([^/]+)`),
    (name, file) => ({ kind: "file", key: npm(name), file }),
  ],
  [under("npm", `${npmName}/?`), (name) => ({ kind: "listing", key: npm(name) })],
  [under("npm", `${npmName}/([^/]+)`), (name, spec) => ({ kind: "manifest", key: npm(name), spec })],
  [under("pypi", "simple/([^/]+)/?"), (name) => ({ kind: "listing", key: pypi(name) })],
  [under("pypi", `${pypiFile}\\.metadata`), (name, file) => ({ kind: "metadata", key: pypi(name), file })],
  [under("pypi", pypiFile), (name, file) => ({ kind: "file", key: pypi(name), file })],
]

const longestUrl = 2048

export const targetOf = (url: string): Target | undefined => {
  if (url.length > longestUrl) return undefined
  const path = Result.getOrElse(
    Result.try(() => decodeURIComponent(url.replace(/\?.*/s, ""))),
    () => "",
  )
  for (const [pattern, toTarget] of patterns) {
    const match = pattern.exec(path)
    if (match !== null) return toTarget(match[1] ?? "", match[2] ?? "", url)
  }
  return undefined
}

/** What the links to a package's files start with. */
export const filesUrl = (origin: string, { ecosystem, name }: ProxiedPackage): string =>
  ecosystem === "npm" ? `${origin}${npmPath}${name}/-/` : `${origin}/registry/pypi/files/${name}/`
