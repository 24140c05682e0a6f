import { Schema } from "effect"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Severity } from "../../packages/advisories/severity.ts"
import { Action } from "../../policy/action.ts"

const Strings = Schema.Array(Schema.String)

const release = {
  ecosystem: Schema.String,
  package: Schema.String,
  version: Schema.String,
  dev: Schema.NullOr(Schema.Boolean),
  direct: Schema.NullOr(Schema.Boolean),
  /** Where to edit: the manifest's line for a direct dependency, and otherwise its entry. */
  location: Schema.NullOr(OpenStruct({ file: Schema.String, line: Schema.NullOr(Schema.Int) })),
  /** How many more lines declare the same direct dependency, as in a workspace. All have to move. */
  other_locations: Schema.Int,
  /** The strongest verdict that it answers for. */
  action: Action,
  /** The baseline lacks it. */
  new: Schema.Boolean,
  findings: Schema.Int,
  /** Blank when there is none. */
  move_to: Schema.String,
  /** How many findings that move is known to clear. */
  clears: Schema.Int,
  /** What `move_to` does, in a phrase that follows it: "clears 2 of 3". Without a version, why there is none. */
  advice: Schema.String,
}

const ToDoFinding = OpenStruct({
  /** Its CVE id, where it has one. */
  id: Schema.String,
  title: Schema.String,
  severity: Schema.NullOr(Severity),
  cvss: Schema.NullOr(Schema.Finite),
  actively_exploited: Schema.Boolean,
  malware: Schema.Boolean,
  undetermined: Schema.Boolean,
})
export type ToDoFinding = typeof ToDoFinding.Type

/** One release that needs attention. */
const ToDoEntry = OpenStruct({
  ...release,
  reason: Schema.String,
  notes: Strings,
  worst: Schema.NullOr(ToDoFinding),
  /** The direct dependencies that bring it, other than itself. */
  via: Strings,
  /** A shortest way from a direct dependency down to it, as `name@version`. Only `withPaths` adds it. */
  path: Schema.optionalKey(Strings),
}).annotate({ identifier: "ToDoEntry" })
export type ToDoEntry = typeof ToDoEntry.Type

/** A direct dependency with the findings that it brings, or a release that the files tie to no direct dependency. */
const ToDoGroup = OpenStruct({
  ...release,
  /** How many of `findings` are in the packages that it brings, which `move_to` is not known to clear. */
  below: Schema.Int,
  package_count: Schema.Int,
  /** Its releases with findings, worst first. An abridged list has fewer than `package_count`. */
  packages: Schema.NonEmptyArray(ToDoEntry),
}).annotate({ identifier: "ToDoGroup" })
export type ToDoGroup = typeof ToDoGroup.Type

export const ToDoList = OpenStruct({
  /** Blocked or held. */
  stops: Schema.Array(ToDoEntry),
  /** What a group would not tell: a verdict without a finding, a suspicion, or a reader's note. */
  notices: Schema.Array(ToDoEntry),
  /** Those with something new first; then production, unknown scope and development; then worst first. */
  groups: Schema.Array(ToDoGroup),
  /** Excused by a baseline, and in none of the other lists. */
  baseline: Schema.Array(ToDoEntry),
  /** How many items of these lists an abridged one lacks. */
  left_out: Schema.Int,
}).annotate({ identifier: "ToDoList" })
export type ToDoList = typeof ToDoList.Type
