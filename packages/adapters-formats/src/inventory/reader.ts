import type { Attributes, Requirement } from "@glacis/domain/inventory/graph/graph"
import { findEcosystem, type PackageRef } from "@glacis/domain/packages/ecosystem"
import { namesOneRelease } from "@glacis/domain/packages/exact-version"
import type { GapCode } from "@glacis/domain/policy/gaps/gaps"
import { Result } from "effect"

/** Where a file says that a release is fetched from, and the hash that it expects, both as written. */
export interface Download {
  readonly address?: string | undefined
  readonly integrity?: string | undefined
}

/** An edge, to the entry of the same file that has this id. */
export interface Link extends Requirement {
  readonly id: string
  /** Where a project declares it: a line of `file`, else of the project's manifest, else of the file being read. */
  readonly line?: number | undefined
  readonly file?: string | undefined
}

/** An entry's place in its file's graph. A flat format gives only what it has. Paths start at the file's folder. */
export interface GraphNode extends Attributes {
  /** Any text that is unique in the file. */
  readonly id?: string | undefined
  /** From 1: a line of `file`, else of the file being read. */
  readonly line?: number | undefined
  readonly file?: string | undefined
  readonly dependencies?: ReadonlyArray<Link> | undefined
}

interface Placed {
  readonly node?: GraphNode | undefined
}

/** The root, which comes first, or a workspace. Give one only if it is known what it asks for. It is never listed. */
export interface ProjectEntry extends Placed {
  readonly kind: "project"
  readonly ecosystem?: string | undefined
  readonly name: string
  readonly version?: string | undefined
  readonly manifest?: string | undefined
}

export interface PackageEntry extends PackageRef, Placed {
  readonly kind: "package"
  readonly notes?: ReadonlyArray<string>
  readonly downloads?: ReadonlyArray<Download>
  /** The registry that the file takes it from, as written. */
  readonly registry?: string | undefined
}

export interface UncheckedEntry extends Placed {
  readonly kind: "unchecked"
  readonly name: string
  readonly reason: string
  readonly gap: GapCode
  /** With these, the advisories that apply whatever else is unknown can still be asked for. */
  readonly ecosystem?: string
  readonly version?: string
  readonly remedy?: string
}

/** What a reader makes of one entry of a file. Nothing in the file is dropped without one. */
export type ListedEntry =
  | PackageEntry
  | UncheckedEntry
  /** The project's own code, which no advisory for a registry package describes. */
  | ({
      readonly kind: "local"
      readonly name: string
      readonly version?: string | undefined
      readonly reason?: string
    } & Placed)
  /** A dependency that the file names but has no entry for. Several of them mean that it was cut short. */
  | { readonly kind: "dangling"; readonly name: string }
  | { readonly kind: "include"; readonly path: string }

export type Entry = ListedEntry | ProjectEntry

/**
 * The files near the one being read. Ask only when the answer matters: on the first pass the answer is empty, and the
 * caller then fetches the file and reads again.
 */
export interface Neighbours {
  /** The text of a file, if it is at hand. Its path starts at this one's folder. */
  readonly companion: (name: string) => string | undefined
  /** The paths of the manifests and lockfiles in and below that folder. */
  readonly filesBelow: () => ReadonlyArray<string>
}

export interface Content extends Neighbours {
  /** With LF line ends. */
  readonly text: string
  /** Undefined unless the text is JSON. */
  readonly json: unknown
}

/** All that a file says, before it is sorted into what is listed and the graph. */
export interface Listing {
  readonly format: string
  readonly text: string
  readonly entries: ReadonlyArray<Entry>
}

export interface Reader {
  readonly format: string
  /** The paths that the format usually has: what a scan of a folder looks for. */
  readonly paths: RegExp
  /** Matches once for each entry, so that a file with too many is refused unparsed. JSON is counted without one. */
  readonly entryMark?: RegExp
  readonly recognises: (content: Content) => boolean
  /** The name alone is not enough: without its marker, an empty or foreign file would read as free of packages. */
  readonly needsMarker?: true
  /** Projects do keep such a file with nothing in it. Any other empty file is a failed export. */
  readonly mayBeEmpty?: true
  /** Whether a file that has the format's name, but not its marker, is something else altogether. */
  readonly isForeign?: (content: Content) => boolean
  /** The companions that `read` always asks for. They are fetched first, which saves reading the file twice. */
  readonly companions?: (content: Content) => ReadonlyArray<string>
  /** Throws, with a message for the user, when the file is broken. */
  readonly read: (content: Content) => Iterable<Entry>
}

/** Parses a file once, though both `companions` and `read` need the result. */
export const parsedOnce = <Parsed>(parse: (content: Content) => Parsed): ((content: Content) => Parsed) => {
  const results = new WeakMap<Content, Result.Result<Parsed, unknown>>()
  return (content) => {
    const result = results.get(content) ?? Result.try(() => parse(content))
    results.set(content, result)
    return Result.getOrThrow(result)
  }
}

export const local = (name: string): Entry => ({ kind: "local", name })

export const unreadable = (name: string, reason = "the line cannot be read"): Entry => ({
  kind: "unchecked",
  name: name.slice(0, 200),
  reason,
  gap: "unreadable_entry",
})

/** A URL may carry a token, before its host or in its query, which must not end up in a report. */
export const withoutSecrets = (address: string): string =>
  address
    .slice(0, 2000)
    .replace(/\/\/[^/\s]*@/, "//")
    .replace(/(:\/\/[^?\s]*)\?[^#\s]*/, "$1")
    .slice(0, 200)

/** For what a manifest itself asks for by git, URL or path. */
export const notFromRegistry = (name: string, source: string): Entry => ({
  kind: "unchecked",
  name,
  reason: `comes from ${withoutSecrets(source)}, not from a registry`,
  gap: "not_from_registry",
})

export const notPinned = (ecosystem: string, name: string, written: string): Entry => ({
  kind: "unchecked",
  name,
  reason: `is not pinned to one version${written && ` (${written.slice(0, 100)})`}`,
  gap: "no_exact_version",
  ecosystem,
})

const placeholder = /^(unknown|noassertion|none|null|undefined|unspecified|n\/a|-|)$/i

/** A package, if `written` is one version. */
export const release = (ecosystem: string, name: string, written: string | null | undefined): Entry => {
  const version = written?.trim() ?? ""
  if (placeholder.test(version)) {
    return { kind: "unchecked", name, reason: "has no version", gap: "no_exact_version", ecosystem }
  }
  const known = findEcosystem(ecosystem)
  return known === undefined || namesOneRelease(known, version)
    ? { kind: "package", ecosystem, name, version }
    : notPinned(ecosystem, name, version)
}

export const fromRegistry = (
  registry: string | null | undefined,
  entries: ReadonlyArray<Entry>,
): ReadonlyArray<Entry> =>
  registry ? entries.map((entry) => (entry.kind === "package" ? { ...entry, registry } : entry)) : entries

export const placed = (node: GraphNode | undefined, ...entries: ReadonlyArray<Entry>): ReadonlyArray<Entry> =>
  entries.map((entry) => (entry.kind === "dangling" || entry.kind === "include" ? entry : { ...entry, node }))

export const dangling = (
  named: Iterable<string>,
  present: Iterable<string>,
): ReadonlyArray<Entry & { readonly name: string }> => {
  const known = new Set(present)
  return [...new Set(named)].filter((name) => !known.has(name)).map((name) => ({ kind: "dangling", name }))
}
