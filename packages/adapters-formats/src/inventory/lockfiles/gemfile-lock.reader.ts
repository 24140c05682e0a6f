import { Array as Arrays } from "effect"
import { IdIndex } from "../id-index.ts"
import {
  type Content,
  dangling,
  type Entry,
  type Link,
  local,
  notFromRegistry,
  placed,
  type Reader,
  release,
  unreadable,
} from "../reader.ts"
import { gemsDeclaredIn } from "./gemfile-groups.ts"

const sourceSections = ["GEM", "GIT", "PATH", "PLUGIN SOURCE"]

const toEntry = (section: string, remote: string, line: string): Entry => {
  // What follows a hyphen is the platform, as in `1.13.0-x86_64-linux`.
  const [, name, version] = /^(\S+) \(([^-)]+)(?:-[^)]*)?\)$/.exec(line) ?? []
  if (name === undefined) return unreadable(line)
  if (section === "PATH") return local(name)
  return section === "GEM" ? release("RubyGems", name, version) : notFromRegistry(name, remote)
}

interface Request {
  readonly name: string
  readonly range: string | undefined
}

interface Spec {
  readonly entry: Entry
  readonly line: number
  readonly written: string
  /** The gem that the project itself is. */
  readonly isRoot: boolean
  readonly requests: Array<Request>
}

const toRequest = (line: string): Request => ({ name: line.replace(/[ !].*/, ""), range: /\((.*)\)/.exec(line)?.[1] })

const parse = (text: string) => {
  const [specs, requests]: [Array<Spec>, Array<Request>] = [[], []]
  const checksums = new Map<string, string>()
  let [section, remote] = ["", ""]
  for (const [index, line] of text.split("\n").entries()) {
    const [written, indent] = [line.trim(), line.search(/\S/)]
    if (indent === 0) section = written
    else if (section === "DEPENDENCIES" && indent === 2) requests.push(toRequest(written))
    else if (section === "CHECKSUMS" && written.includes(" sha256=")) {
      const [spec = "", hex] = written.split(" sha256=")
      checksums.set(spec, `sha256:${hex}`)
    } else if (!sourceSections.includes(section)) continue
    else if (written.startsWith("remote: ")) remote = written.slice("remote: ".length)
    else if (indent === 4) {
      const isRoot = section === "PATH" && remote === "."
      specs.push({ entry: toEntry(section, remote, written), line: index + 1, written, isRoot, requests: [] })
    } else if (indent === 6) specs.at(-1)?.requests.push(toRequest(written))
  }
  return { specs, requests, checksums }
}

const gemfiles = ["Gemfile", "gems.rb"]

const read = ({ text, companion }: Content): ReadonlyArray<Entry> => {
  if (!/^ +specs:|^DEPENDENCIES\n(?! )/m.test(text)) throw new Error("it has no specs section")
  const { specs, requests, checksums } = parse(text)
  const names = specs.map(({ written }) => toRequest(written).name)
  const { idsOf } = new IdIndex(
    specs.flatMap(({ isRoot }, rank) => (isRoot ? [] : [[names[rank] ?? "", String(rank)] as const])),
  )
  const linksTo = (request: Request): ReadonlyArray<Link> => idsOf(request.name).map((id) => ({ ...request, id }))

  // Only the Gemfile has the groups.
  const manifest = gemfiles.find((name) => companion(name) !== undefined)
  const declarations = gemsDeclaredIn((manifest && companion(manifest)) ?? "")
  const ranks = new IdIndex(declarations.map(({ name }, rank) => [name, String(rank)] as const))
  const declared = (request: Request): ReadonlyArray<Link> => {
    const found = ranks.idsOf(request.name).flatMap((rank) => declarations[Number(rank)] ?? [])
    return linksTo(request).flatMap((link): Link | ReadonlyArray<Link> =>
      found.length === 0 ? { ...link, dev: null } : found.map((each) => ({ ...link, ...each })),
    )
  }
  const roots = specs.filter(({ isRoot }) => isRoot)
  const own = toRequest(roots[0]?.written ?? "")
  const dependencies = [...roots.flatMap((root) => root.requests.flatMap(linksTo)), ...requests.flatMap(declared)]

  return [
    { kind: "project", ecosystem: "RubyGems", name: own.name, version: own.range, manifest, node: { dependencies } },
    ...specs.flatMap(({ entry, line, written, isRoot, requests }, rank) => {
      const digests = Arrays.fromNullishOr(checksums.get(written))
      return isRoot
        ? entry
        : placed({ id: String(rank), line, digests, dependencies: requests.flatMap(linksTo) }, entry)
    }),
    // Bundler never locks itself.
    ...dangling(
      specs.flatMap((spec) => spec.requests.map(({ name }) => name)),
      ["bundler", ...names],
    ),
  ]
}

export const gemfileLock: Reader = {
  format: "Gemfile.lock",
  paths: /(^|\/)(Gemfile\.lock|gems\.locked)$/i,
  entryMark: /^ {4}\S/,
  recognises: ({ text }) => /^(GEM|GIT|PATH)$/m.test(text) && /^ {2}specs:/m.test(text),
  companions: () => gemfiles,
  read,
}
