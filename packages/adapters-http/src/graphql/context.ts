import type { Query } from "./queries.ts"

/** What resolvers call. Both give their reply as the caller may see it. */
export interface QueryContext {
  /** Takes one field through the gate. */
  readonly answer: (query: Query, input: object) => Promise<unknown>
  /** Skips the gate, since the field that returned the CVE has already been charged. */
  readonly techniquesOf: (cveId: string) => Promise<unknown>
}
