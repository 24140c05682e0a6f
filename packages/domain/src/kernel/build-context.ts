import { Schema } from "effect"
import { Optional, Text } from "./text.ts"

/** Where a call came from, such as a repository and a commit. It is the caller's own word, so no verdict rests on it. */
export type BuildContext = Readonly<Record<string, string>>

const RunUrl = Text(2048).check(
  Schema.makeFilter(
    (text: string) => /^(https?:\/\/[^\s/@]+(\/\S*)?)?$/i.test(text) || "Expected an http or https URL without a login",
  ),
)

/** What a pipeline says of itself. */
export const buildFields = {
  source: Optional(Text(128)),
  event_type: Optional(Text(128)),
  repository: Optional(Text(512)),
  ref: Optional(Text(512)),
  commit: Optional(Text(128)),
  run_url: Optional(RunUrl),
}

const Build = Schema.Struct(buildFields).annotate({ identifier: "Build" })
export type Build = typeof Build.Type

/** For the input of each use case that leaves audit rows, approvals or alerts. */
export const buildContextField = { build_context: Optional(Build) }

/** Leaves out what is blank. */
export const toBuildContext = (build: Build | null | undefined): BuildContext | undefined => {
  const given = Object.entries(build ?? {}).flatMap(([name, value]) => (value ? [[name, value] as const] : []))
  return given.length === 0 ? undefined : Object.fromEntries(given)
}
