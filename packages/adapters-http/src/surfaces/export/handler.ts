import { enter } from "@glacis/domain/kernel/access/gate"
import type { RateState } from "@glacis/domain/kernel/metering/rate-limit"
import { schemaVersion } from "@glacis/domain/surfaces/export/dataset"
import { openDownload, type SnapshotDownload } from "@glacis/domain/surfaces/export/download"
import { snapshotId } from "@glacis/domain/surfaces/export/manifest"
import { Effect } from "effect"
import { HttpRouter, type HttpServerRequest, HttpServerResponse } from "effect/http"
import { cachingHeaders, holdsTag } from "../../server/conditional.ts"
import { timing } from "../../server/metrics.ts"
import { errorResponse, httpErrorResponse, rateHeaders } from "../../server/responses.ts"
import { identifyInternal } from "../internal/identify.ts"
import { rangeOf } from "./range.ts"
import { snapshotRoute, snapshotType } from "./routes.ts"

type Request = HttpServerRequest.HttpServerRequest

const describe = ({ snapshot, tier }: SnapshotDownload) => ({
  ...cachingHeaders(snapshot.sha256),
  "last-modified": new Date(snapshot.changedAt).toUTCString(),
  "accept-ranges": "bytes",
  "content-disposition": `attachment; filename="${snapshotId(snapshot, tier)}.ndjson.gz"`,
  "x-export-sha256-uncompressed": snapshot.sha256Uncompressed,
  "x-export-cursor": snapshot.cursor,
  "x-export-snapshot-id": snapshotId(snapshot, tier),
  "x-export-watermark": snapshot.watermark,
  "x-export-dataset": snapshot.dataset,
  "x-export-tier": tier,
  "x-export-records": String(snapshot.records),
  "x-export-schema-version": schemaVersion,
})

const responseTo = (request: Request, download: SnapshotDownload): HttpServerResponse.HttpServerResponse => {
  const { bytes: size, sha256 } = download.snapshot
  const headers = describe(download)
  if (holdsTag(request, sha256)) return HttpServerResponse.empty({ status: 304, headers })
  // A resumed download of an earlier snapshot must not be completed with bytes of this one.
  const isSameFile = (request.headers["if-range"] ?? headers.etag) === headers.etag
  const range = isSameFile ? rangeOf(request.headers.range, size) : "whole"
  if (range === "unsatisfiable") {
    return httpErrorResponse("range_not_satisfiable", `The snapshot has ${size} bytes`, {
      "content-range": `bytes */${size}`,
    })
  }
  const { start, end } = range === "whole" ? { start: 0, end: size } : range
  return HttpServerResponse.stream(download.bytes({ start, end }), {
    status: range === "whole" ? 200 : 206,
    contentType: snapshotType,
    contentLength: end - start,
    headers: {
      ...headers,
      "content-encoding": "gzip",
      "x-content-type-options": "nosniff",
      ...(range !== "whole" && { "content-range": `bytes ${start}-${end - 1}/${size}` }),
    },
  })
}

const { policy } = snapshotRoute.useCase
const timed = timing(snapshotRoute)

/** The lease lives in the request's scope, which closes when the client hangs up. */
export const snapshotHandler = (request: Request) => {
  let rate: RateState | undefined
  const onRate = (state: RateState): void => {
    rate = state
  }
  return Effect.gen(function* () {
    const { caller } = yield* enter(policy, { identify: identifyInternal(request, policy), onRate })
    const download = yield* openDownload((yield* HttpRouter.params).dataset ?? "", caller)
    const response = responseTo(request, download)
    if (response.body._tag !== "Stream" || request.method === "HEAD") yield* download.release
    return HttpServerResponse.setHeaders(response, rateHeaders(rate))
  }).pipe(
    Effect.tapErrorTag("Unavailable", ({ cause }) =>
      cause ? Effect.logError("An export failed", cause) : Effect.void,
    ),
    Effect.catch((error) => Effect.succeed(errorResponse(error, rateHeaders(rate)))),
    timed,
  )
}
