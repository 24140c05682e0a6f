/** What a report says beside the verdicts. */
export interface ReportContext {
  readonly toolVersion: string
  /** The lockfiles and SBOMs that were read. */
  readonly files: ReadonlyArray<string>
  /** A scanned file's path from the top of its repository. By default, the path as it was scanned. */
  readonly pathOf?: (file: string) => string
}

/** For a report that is a document of its own, with a subject and a date. */
export interface DocumentContext extends ReportContext {
  /** Names what was scanned, where the files do not. */
  readonly product: string
  /** ISO 8601 instants in UTC. */
  readonly startedAt: string
  readonly endedAt: string
}
