import type { CweGroup, Weakness } from "@glacis/domain/intel/weakness/catalogues"
import { distinct, maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { Option, Schema } from "effect"

const Id = Schema.String.check(Schema.isPattern(/^[1-9]\d*$/))
const Members = maybeList(Schema.Struct({ CweID: Id }))

/** A weakness, category or view in the names of MITRE's REST API. The XML is read into the same. */
const decodeEntry = Schema.decodeUnknownOption(
  Schema.Struct({
    ID: Id,
    Name: Schema.String,
    Status: maybe(Schema.String),
    Abstraction: maybe(Schema.String),
    Description: maybe(Schema.String),
    Summary: maybe(Schema.String),
    Objective: maybe(Schema.String),
    ExtendedDescription: maybe(Schema.String),
    LikelihoodOfExploit: maybe(Schema.String),
    AlternateTerms: maybeList(Schema.Struct({ Term: Schema.String })),
    RelatedWeaknesses: maybeList(
      Schema.Struct({ Nature: Schema.String, CweID: Id, ViewID: Id, Ordinal: maybe(Schema.String) }),
    ),
    RelatedAttackPatterns: maybeList(Id),
    CommonConsequences: maybeList(Schema.Struct({ Impact: maybeList(Schema.String) })),
    Relationships: Members,
    Members,
  }),
)

const plain = (text: string | null | undefined): string => text?.replace(/\s+/g, " ").trim() ?? ""

export const readWeakness = (raw: unknown): Weakness | undefined => {
  const entry = Option.getOrUndefined(decodeEntry(raw))
  return (
    entry && {
      id: entry.ID,
      name: entry.Name,
      ...(entry.AlternateTerms?.length && { otherNames: entry.AlternateTerms.map(({ Term }) => plain(Term)) }),
      description: plain(entry.Description),
      extendedDescription: plain(entry.ExtendedDescription) || null,
      abstraction: entry.Abstraction ?? null,
      status: entry.Status ?? null,
      likelihood: entry.LikelihoodOfExploit ?? null,
      parents: (entry.RelatedWeaknesses ?? [])
        .filter(({ Nature }) => Nature === "ChildOf")
        .map(({ CweID, ViewID, Ordinal }) => ({ id: CweID, viewId: ViewID, primary: Ordinal === "Primary" })),
      capecIds: entry.RelatedAttackPatterns ?? [],
      impacts: distinct(entry.CommonConsequences?.flatMap(({ Impact }) => Impact ?? []) ?? []),
    }
  )
}

export const readGroup = (raw: unknown): CweGroup | undefined => {
  const entry = Option.getOrUndefined(decodeEntry(raw))
  return (
    entry && {
      id: entry.ID,
      name: entry.Name,
      description: plain(entry.Summary ?? entry.Objective),
      status: entry.Status ?? null,
      memberIds: distinct((entry.Relationships ?? entry.Members ?? []).map(({ CweID }) => CweID)),
    }
  )
}

/** A catalogue whose entries are still to be decoded. */
export interface RawCatalogue {
  readonly version: string | undefined
  readonly date: string | undefined
  readonly weaknesses: ReadonlyArray<unknown>
  readonly categories: ReadonlyArray<unknown>
  readonly views: ReadonlyArray<unknown>
}
