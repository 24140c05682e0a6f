import type { PackageKey } from "../packages/ecosystem.ts"
import type { PackageRequest } from "../policy/facts/facts.ts"
import type { GapCode } from "../policy/gaps/gaps.ts"
import type { DependencyGraph } from "./graph/graph.ts"

/** An entry or a whole file that gets no verdict from real data. */
export interface Unchecked {
  readonly name: string
  readonly file: string
  readonly reason: string
  /** The project's own code. */
  readonly local: boolean
  /**
   * Absent for an entry that is only listed and fails nothing: local code, or a file that merely has a lockfile's name.
   */
  readonly gap?: GapCode | undefined
  /** Set for a registry package without an exact version, so that advisories on all its versions can still match. */
  readonly ecosystem?: string | undefined
  /** Set for a release downloaded from an unknown address. It cannot pass, but known findings on it still count. */
  readonly version?: string | undefined
  /** In place of the gap's usual remedy: the command that would make this file readable. */
  readonly remedy?: string | undefined
  /** The `.glacisignore` line for the file. Set when `file` is not relative to the folder of `.glacisignore`. */
  readonly ignoreLine?: string | undefined
  readonly inBaseline?: boolean
}

export interface FoundInFiles {
  readonly files: ReadonlyArray<string>
  /** What a reader noticed about the entry, such as an address that names another package. */
  readonly notes?: ReadonlyArray<string>
}

export interface BrokenFile {
  readonly file: string
  readonly reason: string
}

/** A release that a file takes from another registry than the public one. */
export interface SourcedRelease extends PackageKey {
  readonly version: string
  readonly file: string
  /** Without credentials. */
  readonly registry: string
}

/** What a set of lockfiles holds. */
export interface Inventory {
  readonly packages: ReadonlyArray<PackageRequest & FoundInFiles>
  readonly unchecked: ReadonlyArray<Unchecked>
  /** One for each file that was read. */
  readonly graphs?: ReadonlyArray<DependencyGraph>
  readonly sources?: ReadonlyArray<SourcedRelease>
  readonly broken?: ReadonlyArray<BrokenFile>
  /** How many files the user left out. */
  readonly excluded?: number
  /** The report leaves out what is for development alone. That is judged all the same, to find malware and floors. */
  readonly productionOnly?: boolean
}
