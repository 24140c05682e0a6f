import { SarifWriter } from "@glacis/domain/firewall/uploads/ports"
import { Effect, Layer } from "effect"
import { toSarif } from "../../inventory/reports/sarif.ts"

export const sarifWriterLayer = (toolVersion: string): Layer.Layer<SarifWriter> =>
  Layer.succeed(SarifWriter, {
    write: (report, texts) => Effect.sync(() => JSON.stringify(toSarif(report, texts, toolVersion))),
  })
