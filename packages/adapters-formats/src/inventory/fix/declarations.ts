import { posix } from "node:path"
import type { Change } from "@glacis/domain/inventory/fix/changes"
import type { Declarations } from "@glacis/domain/inventory/fix/from-graph"
import type { RangeSyntax } from "@glacis/domain/inventory/fix/project"
import type { Link } from "@glacis/domain/inventory/fix/tree"
import { memoised } from "@glacis/domain/kernel/memoised"
import { cargoSpans } from "./cargo-toml.ts"
import { packageJsonSpans } from "./package-json.ts"
import { workspaceYamlSpans } from "./pnpm-workspace.ts"
import { pyprojectSpans, requirementsSpans } from "./python-manifests.ts"
import { type RangeSpan, spliced } from "./spans.ts"

/** A file's text, which is empty if there is no such file. */
export type ReadText = (path: string) => string

const spanReaders = new Map([
  ["package.json", packageJsonSpans],
  ["pnpm-workspace.yaml", workspaceYamlSpans],
  [".yarnrc.yml", workspaceYamlSpans],
  ["pyproject.toml", pyprojectSpans],
  ["Cargo.toml", cargoSpans],
])

/** A list of requirements may have any name. */
export const spansIn = (path: string, text: string): ReadonlyArray<RangeSpan> =>
  (spanReaders.get(posix.basename(path)) ?? requirementsSpans)(text)

/** `rootFiles` hold what applies to a whole workspace: shared ranges, constraints and overrides. */
export const declarationsIn = (read: ReadText, rootFiles: ReadonlyArray<string>, { fits }: RangeSyntax) => {
  const spansOf = memoised(10_000, (file: string) => spansIn(file, read(file)).map((span) => ({ ...span, file })))
  const common = rootFiles.flatMap(spansOf)
  const about = (spans: typeof common, role: RangeSpan["role"], { name, version }: Link) =>
    spans.filter((span) => span.role === role && span.name === name && fits(version, span.range))
  const declaredBy = (link: Link, { range, file, role }: (typeof common)[number]): Link => ({
    ...link,
    range,
    declared: { file, as: role === "override" ? role : "dependency" },
  })
  const declarations: Declarations = {
    ofDependency: (link, file) => {
      const own = about(spansOf(file), "dependency", link)
      const spans = own.length > 0 ? own : about(common, "shared", link)
      return spans.length === 0 ? [link] : spans.map((span) => declaredBy(link, span))
    },
    underOverrides: (link, parent) => {
      const holdsAnyway = link.range !== undefined && fits(link.version, link.range)
      const override = about(common, "override", link).find(
        (span) => (span.parent ?? parent?.name) === parent?.name && !(span.isSelective && holdsAnyway),
      )
      return override ? declaredBy(link, override) : link
    },
  }
  const constraintsOn = (link: Link) => about(common, "constraint", link).map((span) => declaredBy(link, span))
  return { ...declarations, constraintsOn }
}

/** A plain YAML value cannot start with these. */
const quotedForYaml = (path: string, before: string | undefined, range: string): string =>
  /\.ya?ml$/.test(path) && !/["']/.test(before ?? "") && /^[>*]/.test(range) ? `'${range}'` : range

/** Raises the ranges that a change replaces. */
export const withRaisedRanges = (text: string, change: Change, { raise }: RangeSyntax): string =>
  spansIn(change.file, text)
    .filter(({ name, role }) => name === change.name && (role === "override") === (change.kind === "override"))
    .filter((span) => change.edges.some(({ range, declared }) => range === span.range && !declared?.isNew))
    .sort((a, b) => b.start - a.start)
    .reduce((edited, { range, start, end }) => {
      const raised = raise(range, change.to) ?? range
      return spliced(edited, start, end, quotedForYaml(change.file, text[start - 1], raised))
    }, text)
