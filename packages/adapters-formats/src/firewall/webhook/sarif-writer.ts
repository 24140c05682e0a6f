import { SarifWriter } from "@glacis/domain/firewall/webhook/ports"
import { Effect, Layer } from "effect"
import { toSarif } from "../sarif.ts"

export const sarifWriterLayer = (toolVersion: string): Layer.Layer<SarifWriter> =>
  Layer.succeed(SarifWriter, {
    write: (report, texts) => Effect.sync(() => JSON.stringify(toSarif(report, texts, toolVersion))),
  })
