import { randomBytes } from "node:crypto"
import { readFile } from "node:fs/promises"
import { noSuchFeature, Unavailable } from "@glacis/domain/kernel/errors"
import { Effect, Option } from "effect"
import { type HttpServerRequest, HttpServerResponse, Mime } from "effect/http"
import { errorResponse } from "../server/responses.ts"

type Request = HttpServerRequest.HttpServerRequest

/** Paths below these get JSON, whatever their `Accept` header says. */
const forPrograms = /^\/(api|internal|registry|metrics|assets|\.well-known)(\/|$)/

/** The API's replies link to these pages, and programs follow those links too. */
const linkedPages = /^\/($|(cves|cwes|packages|reports)\/.)/

const assetPath = /^\/(assets\/\w[\w.-]*)$/

const isPage = (path: string, { headers }: Request): boolean =>
  !forPrograms.test(path) && (linkedPages.test(path) || headers.accept?.includes("text/html") === true)

/** The component library writes its theme into style elements, which carry the nonce. No script is ever inline. */
const policyWith = (nonce: string): string =>
  [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' data:",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ")

const noSniffing = { "x-content-type-options": "nosniff" }

const read = (folder: URL, path: string) => Effect.tryPromise(() => readFile(new URL(path, folder)))

const page = Effect.fnUntraced(function* (folder: URL) {
  const nonce = randomBytes(16).toString("base64")
  const html = String(yield* read(folder, "index.html")).replaceAll("{nonce}", nonce)
  return HttpServerResponse.text(html, {
    contentType: "text/html; charset=utf-8",
    headers: {
      ...noSniffing,
      "content-security-policy": policyWith(nonce),
      "cross-origin-opener-policy": "same-origin",
      "referrer-policy": "same-origin",
      "cache-control": "no-store",
    },
  })
})

/** An asset's name holds a hash of its content, and the build puts a gzipped copy beside it. */
const asset = Effect.fnUntraced(function* (folder: URL, path: string, request: Request) {
  const zipped = /\bgzip\b/.test(request.headers["accept-encoding"] ?? "") && /\.(js|css)$/.test(path)
  return HttpServerResponse.uint8Array(yield* read(folder, zipped ? `${path}.gz` : path), {
    contentType: Option.getOrElse(Mime.getType(path), () => "application/octet-stream"),
    headers: {
      ...noSniffing,
      ...(zipped && { "content-encoding": "gzip" }),
      vary: "accept-encoding",
      "cache-control": "public, max-age=31536000, immutable",
    },
  })
})

const notFound = errorResponse(noSuchFeature())
const notBuilt = errorResponse(new Unavailable({ detail: "The console is not built. Run `npm run build`." }))

/** Answers what no route does: with the console's files from `folder`, or as an unknown path. */
export const consoleHandler =
  (folder: URL) =>
  (request: Request): Effect.Effect<HttpServerResponse.HttpServerResponse> => {
    if (request.method !== "GET" && request.method !== "HEAD") return Effect.succeed(notFound)
    const [path = ""] = request.url.split("?", 1)
    const [, file] = assetPath.exec(path) ?? []
    if (file !== undefined) return Effect.orElseSucceed(asset(folder, file, request), () => notFound)
    return isPage(path, request) ? Effect.orElseSucceed(page(folder), () => notBuilt) : Effect.succeed(notFound)
  }
