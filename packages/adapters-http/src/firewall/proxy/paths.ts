import { type ProxiedEcosystem, proxiedEcosystems } from "@glacis/domain/firewall/proxy/ecosystems"
import { type ListingView, type ProxiedPackage, refusedFolder } from "@glacis/domain/firewall/proxy/package-index"
import { normaliseName } from "@glacis/domain/packages/ecosystem"
import { Result } from "effect"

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
type Pattern = readonly [RegExp, (first: string, second: string, url: string) => Target]

const npmPatterns: ReadonlyArray<Pattern> = [
  [under("npm", "-/ping"), () => ({ kind: "ping" })],
  [under("npm", "-/(?:whoami|npm/v1/(?:user|tokens)|org/.+|team/.+)"), () => ({ kind: "account" })],
  [under("npm", "-/npm/v1/security/advisories/bulk"), () => ({ kind: "audit", protocol: "bulk" })],
  [under("npm", "-/npm/v1/security/audits(?:/quick)?"), () => ({ kind: "audit", protocol: "tree" })],
  [
    under("npm", "-/(?:npm/v1/keys|v1/search|npm/v1/attestations/((?:@[\\w.-]+/)?[\\w.-]+)@[\\w.+-]+)"),
    (name, _, url) => ({ kind: "relay", name, path: url.slice(proxiedEcosystems.npm.registryPath.length - 1) }),
  ],
  [under("npm", `-/package/${npmName}/dist-tags`), (name) => ({ kind: "tags", key: npm(name) })],
  // npm keeps the path of a mirror when it points a lockfile's address at another registry.
  [
    under("npm", `(?:[^/@]+/)*${npmName}/-/(?:@[^/]+/)?([^/]+)`),
    (name, file) => ({ kind: "file", key: npm(name), file }),
  ],
  [under("npm", `${npmName}/?`), (name) => ({ kind: "listing", key: npm(name) })],
  [under("npm", `${npmName}/([^/]+)`), (name, spec) => ({ kind: "manifest", key: npm(name), spec })],
]

const pypiPatterns: ReadonlyArray<Pattern> = [
  [under("pypi", "simple/([^/]+)/?"), (name) => ({ kind: "listing", key: pypi(name) })],
  [under("pypi", `${pypiFile}\\.metadata`), (name, file) => ({ kind: "metadata", key: pypi(name), file })],
  [under("pypi", pypiFile), (name, file) => ({ kind: "file", key: pypi(name), file })],
]

/** What one ecosystem's installers ask of a registry. */
interface ClientProtocol {
  readonly patterns: ReadonlyArray<Pattern>
  readonly listingFormat: (accept: string) => ListingView["format"]
}

export const clientProtocols: Readonly<Record<ProxiedEcosystem, ClientProtocol>> = {
  npm: {
    patterns: npmPatterns,
    listingFormat: (accept) => (accept.includes("application/vnd.npm.install-v1+json") ? "abbreviated" : "packument"),
  },
  PyPI: {
    patterns: pypiPatterns,
    listingFormat: (accept) =>
      /application\/vnd\.pypi\.simple\.(v1|latest)\+json/.test(accept) ? "simple-json" : "simple-html",
  },
}

const patterns = Object.values(clientProtocols).flatMap((protocol) => protocol.patterns)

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
  origin + proxiedEcosystems[ecosystem].filesPath(name)
