import type { PackageRef } from "@glacis/domain/packages/ecosystem"

/** What a reader makes of one entry of a file. Nothing in the file is dropped without one. */
export type Entry =
  | ({ readonly kind: "package" } & PackageRef)
  | { readonly kind: "unchecked"; readonly name: string; readonly reason: string }
  /** The project's own code, which no advisory for a registry package describes. */
  | { readonly kind: "local"; readonly name: string }
  /** A dependency that the file names but has no entry for. Several of them mean that it was cut short. */
  | { readonly kind: "dangling"; readonly name: string }
  | { readonly kind: "include"; readonly path: string }

export interface Content {
  /** With LF line ends. */
  readonly text: string
  /** Undefined unless the text is JSON. */
  readonly json: unknown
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
  /** Throws, with a message for the user, when the file is broken. */
  readonly read: (content: Content) => Iterable<Entry>
}

export const unchecked = (name: string, reason: string): Entry => ({ kind: "unchecked", name, reason })

export const local = (name: string): Entry => ({ kind: "local", name })

export const notFromRegistry = (name: string, source: string): Entry =>
  // A URL may carry a token, which must not end up in a report.
  unchecked(name, `comes from ${source.replace(/\/\/[^/@\s]*@/, "//").slice(0, 200)}, not from a registry`)

export const release = (ecosystem: string, name: string, version: string | null | undefined): Entry =>
  version ? { kind: "package", ecosystem, name, version } : unchecked(name, "has no version")

export const dangling = (named: Iterable<string>, present: Iterable<string>): ReadonlyArray<Entry> => {
  const known = new Set(present)
  return [...new Set(named)].filter((name) => !known.has(name)).map((name) => ({ kind: "dangling", name }))
}
