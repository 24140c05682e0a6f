import { Secrets } from "@glacis/domain/identity/secrets"
import { Unauthenticated } from "@glacis/domain/kernel/errors"
import { SyncStore } from "@glacis/domain/sync/sync-store"
import { Clock, Effect, Metric, Redacted } from "effect"
import { type HttpServerRequest, HttpServerResponse } from "effect/http"
import { PrometheusMetrics } from "effect/observability"
import type { Route } from "../api/route.ts"
import { headerCredential } from "../identity/identify.ts"
import { errorResponse } from "./responses.ts"

const requestSeconds = Metric.histogram("glacis_http_request_duration_seconds", {
  description: "Time to answer an API call",
  boundaries: Metric.boundariesFromIterable([0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10]),
})
const databaseUp = Metric.gauge("glacis_database_up", { description: "1 while the database answers" })
const sourceRecords = Metric.gauge("glacis_source_records", { description: "Records that a source holds" })
const sourceFailed = Metric.gauge("glacis_source_failed", { description: "1 when a source's last sync failed" })
const sourceSuccess = Metric.gauge("glacis_source_last_success_timestamp_seconds", {
  description: "When a source last synced, or 0",
})

/** Labelled by the route's pattern, never its path, so that callers cannot add series. */
export const timing = ({ method, path }: Pick<Route, "method" | "path">) => {
  const byStatus = new Map<number, typeof requestSeconds>()
  const seriesOf = (status: number): typeof requestSeconds => {
    const series =
      byStatus.get(status) ?? Metric.withAttributes(requestSeconds, { method, route: path, status: String(status) })
    byStatus.set(status, series)
    return series
  }
  return <E, R>(answer: Effect.Effect<HttpServerResponse.HttpServerResponse, E, R>) =>
    Clock.clockWith((clock) => {
      const start = clock.currentTimeNanosUnsafe()
      return Effect.tap(answer, ({ status }) =>
        Metric.update(seriesOf(status), Number(clock.currentTimeNanosUnsafe() - start) / 1e9),
      )
    })
}

const readSources = Effect.gen(function* () {
  const syncStore = yield* SyncStore
  for (const [source, { records, succeededAt, error, run }] of yield* syncStore.states) {
    const failed = error !== null || run?.alive === false
    yield* Metric.update(Metric.withAttributes(sourceRecords, { source }), records)
    yield* Metric.update(Metric.withAttributes(sourceFailed, { source }), Number(failed))
    yield* Metric.update(Metric.withAttributes(sourceSuccess, { source }), (succeededAt ?? 0) / 1000)
  }
})

export const metricsHandler = (token: Redacted.Redacted | undefined) =>
  Effect.fnUntraced(function* (request: HttpServerRequest.HttpServerRequest) {
    const { digest, matches } = yield* Secrets
    if (token !== undefined && !matches(headerCredential(request) ?? "", digest(Redacted.value(token)))) {
      return errorResponse(new Unauthenticated({ detail: "Invalid metrics token" }))
    }
    yield* Metric.update(databaseUp, Number(yield* Effect.isSuccess(readSources)))
    return HttpServerResponse.text(yield* PrometheusMetrics.format(), {
      contentType: "text/plain; version=0.0.4; charset=utf-8",
    })
  })
