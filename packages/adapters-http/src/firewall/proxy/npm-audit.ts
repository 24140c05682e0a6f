import { promisify } from "node:util"
import { gunzip } from "node:zlib"
import { auditReleases } from "@glacis/domain/firewall/proxy/audit-releases"
import { decodeInput } from "@glacis/domain/kernel/access/input"
import { type DomainError, invalidField, TooLarge } from "@glacis/domain/kernel/errors"
import { Array as Arrays, ByteSize, Effect, Schema, Struct } from "effect"
import { HttpIncomingMessage, type HttpServerRequest } from "effect/http"
import { kibibytes } from "../../api/route.ts"
import { jsonResponse } from "../../server/responses.ts"
import { readTree, treeReport } from "./audit-tree.ts"

export type Auditor<R> = (
  input: typeof auditReleases.input.Type,
) => Effect.Effect<typeof auditReleases.output.Type, DomainError, R>

export const auditBodyLimit = kibibytes(4096)

const VersionsByName = Schema.fromJsonString(Schema.Record(Schema.String, Schema.Array(Schema.String)))

const readBody = Effect.fnUntraced(function* (request: HttpServerRequest.HttpServerRequest) {
  const tooLarge = () => new TooLarge({ detail: `An audit may hold ${auditBodyLimit} bytes` })
  const sent = yield* request.arrayBuffer.pipe(
    Effect.provideService(HttpIncomingMessage.MaxBodySize, ByteSize.bytes(auditBodyLimit)),
    Effect.mapError(tooLarge),
  )
  if (request.headers["content-encoding"] !== "gzip") return Buffer.from(sent)
  return yield* Effect.tryPromise({
    try: () => promisify(gunzip)(sent, { maxOutputLength: auditBodyLimit }),
    catch: (error) => (error instanceof RangeError ? tooLarge() : invalidField("body", "Expected gzip")),
  })
})

const advisoriesOf = Effect.fnUntraced(function* <R>(audit: Auditor<R>, releases: ReadonlyArray<object>) {
  return (yield* audit(yield* decodeInput(auditReleases.input, { releases }))).advisories
})

const onlyForTrees = ["versions", "patched_versions", "cves", "github_advisory_id"] as const

export const answerAudit = Effect.fnUntraced(function* <R>(
  audit: Auditor<R>,
  request: HttpServerRequest.HttpServerRequest,
  protocol: "bulk" | "tree",
) {
  const text = (yield* readBody(request)).toString()
  if (protocol === "tree") {
    const installed = yield* readTree(text)
    return jsonResponse(200, treeReport(installed, yield* advisoriesOf(audit, installed)))
  }
  const asked = yield* decodeInput(VersionsByName, text)
  const releases = Object.entries(asked).flatMap(([name, versions]) => versions.map((version) => ({ name, version })))
  const advisories = (yield* advisoriesOf(audit, releases)).map((advisory) => Struct.omit(advisory, onlyForTrees))
  return jsonResponse(
    200,
    Arrays.groupBy(advisories, ({ name }) => name),
  )
})
