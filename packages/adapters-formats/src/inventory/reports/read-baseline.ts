import type { Baseline } from "@glacis/domain/inventory/baseline"
import { requestsOf } from "@glacis/domain/inventory/scan"
import { decodeText } from "@glacis/domain/kernel/decode-text"
import { fileJsonLimits, jsonExcess } from "@glacis/domain/kernel/json-limits"
import { Action } from "@glacis/domain/policy/action"
import { Effect, Option, Schema } from "effect"
import { type InputFile, takeInventory } from "../inventory.ts"
import { UnreadableFile } from "../read-lockfile.ts"

const Text = Schema.String

const Finding = Schema.Struct({
  id: Text,
  aliases: Schema.Array(Text),
  actively_exploited: Schema.optionalKey(Schema.Boolean),
})

const idsOf = (findings: ReadonlyArray<typeof Finding.Type>): ReadonlyArray<string> =>
  findings.flatMap(({ id, aliases }) => [id, ...aliases])

const JsonReport = Schema.Struct({
  results: Schema.Array(
    Schema.Struct({
      ecosystem: Text,
      package: Text,
      version: Text,
      action: Action,
      on_known_facts: Schema.optionalKey(Schema.Struct({ action: Action })),
      findings: Schema.optionalKey(Schema.Array(Finding)),
    }),
  ),
  unchecked: Schema.Array(Schema.Struct({ name: Text, reason: Text })),
})

const fromReport = ({ results, unchecked }: typeof JsonReport.Type): Baseline => ({
  releases: results.map(({ ecosystem, package: name, version, action, on_known_facts, findings = [] }) => ({
    ecosystem,
    name,
    version,
    judged: {
      action: on_known_facts?.action ?? action,
      advisories: idsOf(findings),
      exploited: idsOf(findings.filter(({ actively_exploited }) => actively_exploited)),
    },
  })),
  unchecked,
})

const reportIn = (text: string): Option.Option<typeof JsonReport.Type> =>
  jsonExcess(text, fileJsonLimits) === undefined
    ? Schema.decodeOption(Schema.fromJsonString(JsonReport))(text)
    : Option.none()

/** Takes an earlier JSON report, or an earlier lockfile. */
export const readBaseline = (file: InputFile): Effect.Effect<Baseline, UnreadableFile> =>
  Option.match(reportIn(decodeText(file.bytes)), {
    onSome: (report) => Effect.succeed(fromReport(report)),
    onNone: () =>
      takeInventory([file], () => Effect.undefined).pipe(
        Effect.map((inventory) => ({ releases: requestsOf(inventory), unchecked: inventory.unchecked })),
        Effect.mapError(
          ({ detail }) =>
            new UnreadableFile({ detail: `The baseline is no report of \`scan --format json\`, and ${detail}` }),
        ),
      ),
  })
