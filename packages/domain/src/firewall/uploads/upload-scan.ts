import { Effect, Schema, Struct } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { open } from "../../kernel/shaping/visibility.ts"
import { plural } from "../../kernel/text.ts"
import { purlOfPackage } from "../../packages/purl.ts"
import { SarifWriter } from "./ports.ts"
import { Lockfiles, scanFiles, scanFlags } from "./scan-files.ts"
import { ScannedPackage, ScanView } from "./scan-view.ts"

export const scanUpload = useCase({
  name: "scanUpload",
  summary: "Judge lockfiles or SBOMs, and give every verdict and a SARIF report",
  policy: { flags: scanFlags, accepts: ["session"], usage: ["firewall_calls"] },
  input: Schema.Struct({ lockfiles: Lockfiles }),
  output: Schema.Struct({
    ...Struct.omit(ScanView.fields, ["blocked_packages", "warnings"]),
    ...open({
      /** Worst first. */
      results: Schema.Array(Schema.Struct({ ...ScannedPackage.fields, ...open({ purl: Schema.String }) })),
      sarif: Schema.String,
    }),
  }),
  run: Effect.fnUntraced(function* ({ lockfiles }, call) {
    const sarifWriter = yield* SarifWriter
    const [first = "", ...others] = lockfiles.map(({ path }) => path)
    const repository = others.length === 0 ? first : `${first} and ${plural(others.length, "other file")}`
    const origin = { source: "console", event_type: "upload", repository, ref: "" }
    const { stored, report, texts } = yield* scanFiles(lockfiles, origin, call)
    return {
      ...stored,
      results: report.results.map((result) => ({
        ...result,
        purl: purlOfPackage({ ...result, name: result.package }),
      })),
      sarif: yield* sarifWriter.write(report, texts),
    }
  }),
})
