import { toJsonReport } from "@glacis/adapters-formats/inventory/reports/json-report"
import { passesUnchecked, type ScanResult } from "@glacis/domain/inventory/scan"
import { adviceOn } from "@glacis/domain/policy/advice"
import type { FindingView } from "@glacis/domain/policy/evaluation-result"
import { reasonOf } from "@glacis/domain/policy/reason"
import { CommandFailed } from "@glacis/library/command-failed"
import { Effect, Option } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import { jsonFlag, operatorFlags } from "../backend/flags.ts"
import { print, printable, printJson } from "../terminal/output.ts"
import { styled } from "../terminal/table.ts"
import { conclude, judge, strictnessFlags } from "./judge.ts"
import { kindFlag, readPurl } from "./policy-input.ts"
import { verdicts } from "./verdict.ts"

const toPackage = Effect.fnUntraced(function* (purl: string) {
  const named = yield* readPurl(purl)
  if (named.version === "") return yield* new CommandFailed({ detail: `${purl} needs a version, as in ${purl}@1.0.0` })
  return { ...named, files: [] }
})

const describeFinding = (finding: FindingView): ReadonlyArray<string> => {
  const { id, aliases, summary, malware, severity, cvss, actively_exploited, fixed_version, undetermined, evidence } =
    finding
  const notes = [
    malware ? "malware" : [severity?.toLowerCase() ?? "not scored", cvss].join(" ").trim(),
    actively_exploited && "actively exploited",
    undetermined && "undetermined",
    fixed_version === null ? "no fix" : `fixed in ${fixed_version}`,
  ]
  return [
    `${[id, ...aliases].join(", ")}: ${notes.filter(Boolean).join(", ")}`,
    `  ${summary}`,
    `  matched: ${[...new Set(evidence.map(({ match }) => match))].join("; ")}`,
  ]
}

const describeRelease = ({ trust_context: trust, gaps = [] }: ScanResult): ReadonlyArray<string> => {
  const notes = [
    trust.registry === "unknown_package" && "not in the registry",
    trust.registry === "unknown_version" && "the registry has no such version",
    trust.published_at && `published ${trust.published_at.slice(0, 10)}`,
    trust.license,
    trust.has_install_script && "runs code on install",
    trust.latest_stable && `latest ${trust.latest_stable}`,
    trust.deprecated && `deprecated: ${trust.deprecated}`,
  ].filter(Boolean)
  return [
    ...(notes.length > 0 ? [`Registry: ${notes.join(", ")}`] : []),
    ...gaps.map(({ reason }) => `Not checked: ${reason}`),
  ]
}

const notChecked = { text: "UNCHECKED", style: "yellow" } as const

const describeResult = (result: ScanResult): string => {
  const { text, style } = passesUnchecked(result) ? notChecked : verdicts[result.action]
  const lines = [
    reasonOf(result),
    ...(result.findings?.flatMap(describeFinding) ?? []),
    ...describeRelease(result),
    ...adviceOn(result).slice(0, 1),
  ]
  const title = printable(`${result.package}@${result.version} (${result.ecosystem})`)
  return [`${styled(style, text)} ${title}`, ...lines.map((line) => `  ${printable(line)}`)].join("\n")
}

export const checkCommand = Command.make(
  "check",
  {
    ...operatorFlags,
    ...strictnessFlags,
    purls: Argument.String("purl").pipe(Argument.withDescription("Such as pkg:npm/chalk@5.6.1"), Argument.atLeast(1)),
    format: Flag.Literals("format", ["table", "json"]).pipe(
      Flag.withDescription("How to print"),
      Flag.withDefault("table"),
    ),
    kind: kindFlag,
    json: jsonFlag,
  },
  Effect.fnUntraced(function* (options) {
    const named = yield* Effect.forEach(options.purls, toPackage)
    const target_kind = Option.getOrUndefined(options.kind)
    const packages = named.map((release) => ({ ...release, target_kind }))
    const report = yield* judge({ packages, unchecked: [] }, options, "look")
    const asJson = options.json || options.format === "json"
    yield* asJson ? printJson(toJsonReport(report)) : print(report.results.map(describeResult).join("\n\n"))
    yield* conclude(report, options, target_kind)
  }),
).pipe(Command.withDescription("Judge single packages, and say why"))
