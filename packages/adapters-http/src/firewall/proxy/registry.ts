import { Readable } from "node:stream"
import { clearFile } from "@glacis/domain/firewall/proxy/apply-verdicts"
import type { Enforcement } from "@glacis/domain/firewall/proxy/enforcement"
import { type Download, PackageIndexes } from "@glacis/domain/firewall/proxy/package-index"
import { Effect } from "effect"
import { type HttpServerRequest, HttpServerResponse } from "effect/http"
import { jsonResponse } from "../../server/responses.ts"
import { answerListing } from "./listing.ts"
import { type Auditor, answerAudit } from "./npm-audit.ts"
import { type Target, targetOf } from "./paths.ts"
import { cachingWith, failure, refusal } from "./replies.ts"
import { refuseDownload } from "./shown-reasons.ts"

type Request = HttpServerRequest.HttpServerRequest

export interface Registry<R = never> extends Enforcement<R> {
  readonly audit: Auditor<R>
}

const streamed = ({ status, headers, body }: Download, notice?: string): HttpServerResponse.HttpServerResponse =>
  HttpServerResponse.raw(body instanceof Readable ? body : Readable.from(body), {
    status,
    headers: { ...headers, ...cachingWith(notice) },
  })

const answerFile = Effect.fnUntraced(function* <R>(
  registry: Registry<R>,
  request: Request,
  { kind, key, file }: Extract<Target, { kind: "file" | "metadata" }>,
) {
  const purpose = kind === "file" && request.method === "GET" ? "download" : "look"
  const outcome = yield* clearFile(registry, key, file, purpose)
  if (outcome.refusal !== undefined) return refuseDownload(request, outcome.refusal)
  const packageIndexes = yield* PackageIndexes
  const url = kind === "file" ? outcome.url : outcome.url.replace(/\?|$/, ".metadata$&")
  const etag = outcome.notice === undefined ? request.headers["if-none-match"] : undefined
  return streamed(yield* packageIndexes.download(key, url, etag), outcome.notice)
})

const answerTarget = Effect.fnUntraced(function* <R>(registry: Registry<R>, origin: string, request: Request) {
  const target = targetOf(request.url)
  if (target?.kind === "audit" && request.method === "POST")
    return yield* answerAudit(registry.audit, request, target.protocol)
  if ((request.method !== "GET" && request.method !== "HEAD") || target?.kind === "account")
    return refusal(405, "method_not_allowed", "Glacis only installs. To publish or sign in, name the registry itself", {
      allow: "GET, HEAD",
    })
  const packageIndexes = yield* PackageIndexes
  switch (target?.kind) {
    case "listing":
    case "tags":
    case "manifest":
      return yield* answerListing(registry, origin, request, target)
    case "file":
    case "metadata":
      return yield* answerFile(registry, request, target)
    case "relay":
      return streamed(yield* packageIndexes.relay(target.path, target.name))
    case "ping":
      return jsonResponse(200, {})
    default:
      return refusal(404, "not_found", "Not Found")
  }
})

/** Speaks to npm and pip for a caller who is already let in. Links to files start with `origin`. */
export const answerRegistry = <R>(registry: Registry<R>, origin: string, request: Request) =>
  Effect.catch(answerTarget(registry, origin, request), (error) => Effect.succeed(failure(error)))
