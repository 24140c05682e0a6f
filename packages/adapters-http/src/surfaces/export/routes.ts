import { Dataset } from "@glacis/domain/surfaces/export/dataset"
import { exportPolicy, getExportManifest } from "@glacis/domain/surfaces/export/manifest"
import { Schema } from "effect"
import { HttpApiSchema } from "effect/http-api"
import { route } from "../../api/route.ts"

export const exportRoutes = [route("GET", "/internal/v1/export/manifest", getExportManifest)]

export const snapshotType = "application/x-ndjson"

/** Described as a route is, but served by a handler of its own: its reply is a stream of bytes. */
export const snapshotRoute = {
  method: "GET",
  path: "/internal/v1/export/:dataset/snapshot",
  status: 200,
  useCase: {
    name: "getExportSnapshot",
    summary: "Download a dataset as gzipped lines of JSON. Takes Range and If-None-Match",
    policy: exportPolicy,
    input: Schema.Struct({ dataset: Dataset }),
    output: Schema.Uint8Array.pipe(HttpApiSchema.asUint8Array({ contentType: snapshotType })),
  },
} as const
