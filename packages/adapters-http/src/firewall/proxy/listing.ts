import { filterListing } from "@glacis/domain/firewall/proxy/apply-verdicts"
import { proxiedEcosystems } from "@glacis/domain/firewall/proxy/ecosystems"
import type { Enforcement } from "@glacis/domain/firewall/proxy/enforcement"
import { type ListingView, PackageIndexes, type ProxiedPackage } from "@glacis/domain/firewall/proxy/package-index"
import { NotFound } from "@glacis/domain/kernel/errors"
import { Effect, Option } from "effect"
import { type HttpServerRequest, HttpServerResponse } from "effect/http"
import { clientProtocols, filesUrl, type Target } from "./paths.ts"
import { cachingWith, refusal } from "./replies.ts"
import { refuseListing, withReasons } from "./shown-reasons.ts"

type Request = HttpServerRequest.HttpServerRequest
type ListingTarget = Extract<Target, { kind: "listing" | "tags" | "manifest" }>

const mediaTypes: Readonly<Record<ListingView["format"], string>> = {
  packument: "application/json",
  manifest: "application/json",
  tags: "application/json",
  abbreviated: "application/vnd.npm.install-v1+json",
  "simple-json": "application/vnd.pypi.simple.v1+json",
  "simple-html": "text/html; charset=utf-8",
}

const formatOf = ({ kind, key }: ListingTarget, accept = ""): ListingView["format"] =>
  kind === "listing" ? clientProtocols[key.ecosystem].listingFormat(accept) : kind

/** On the same machine, compressing costs more than it saves. */
const wantsGzip = ({ headers, remoteAddress }: Request): boolean =>
  /\bgzip\b(?!;q=0(?![.\d]))/.test(headers["accept-encoding"] ?? "") &&
  (headers["x-forwarded-for"] !== undefined || !Option.exists(remoteAddress, (ip) => /^(::ffff:)?127\.|^::1$/.test(ip)))

/** Fetches and renders the listings of a package's dependencies, which the client is about to ask for. */
const readAhead = Effect.fnUntraced(function* <R>(
  { expect }: Enforcement<R>,
  { ecosystem }: ProxiedPackage,
  names: ReadonlyArray<string>,
  like: { readonly origin: string; readonly view: ListingView; readonly encoding: "gzip" | "identity" },
) {
  const indexes = yield* PackageIndexes
  const keys = names.map((name) => ({ ecosystem, name }))
  const expected = yield* Effect.cached(Effect.suspend(() => expect?.(keys) ?? Effect.void))
  for (const key of keys) {
    const unfiltered = { format: like.view.format, files: filesUrl(like.origin, key), withheld: [] }
    yield* indexes.readAhead(key, ({ render, tags }) =>
      Effect.andThen(render({ ...unfiltered, tags }, like.encoding), expected),
    )
  }
})

export const answerListing = Effect.fnUntraced(function* <R>(
  enforcement: Enforcement<R>,
  origin: string,
  request: Request,
  target: ListingTarget,
) {
  const { key } = target
  const outcome = yield* filterListing(enforcement, key)
  if (outcome.refusal !== undefined) return refuseListing(request, outcome.refusal)
  const { index, withheld, tags, explain, notice } = outcome

  // With every file yanked, pip gives up without a word of why. Left to try one, it prints the refusal.
  const mustTry = request.headers["user-agent"]?.startsWith("pip/") && withheld.size === index.files.length
  const isYanked = proxiedEcosystems[key.ecosystem].refusedFiles === "yanked" && !mustTry
  const verdicts = [...withheld.values()]
  const view: ListingView = {
    format: formatOf(target, request.headers.accept),
    files: filesUrl(origin, key),
    withheld: verdicts.map((verdict) => [verdict.file, isYanked ? explain(verdict) : ""]),
    tags,
    ...(target.kind === "manifest" && { spec: target.spec }),
  }
  const encoding = wantsGzip(request) ? "gzip" : "identity"
  const rendered = yield* index.render(withReasons(request, view, outcome), encoding)
  if (rendered === undefined) {
    const verdict = verdicts.find(({ version }) => version === view.spec)
    return verdict
      ? refusal(403, "package_refused", explain(verdict))
      : yield* new NotFound({ detail: `${key.name} has no ${view.spec}` })
  }
  if (target.kind === "listing") yield* readAhead(enforcement, key, index.needs, { origin, view, encoding })
  const headers = { ...cachingWith(notice), etag: rendered.etag, vary: "accept, accept-encoding" }
  if (notice === undefined && request.headers["if-none-match"]?.includes(rendered.etag))
    return HttpServerResponse.empty({ status: 304, headers })
  return HttpServerResponse.uint8Array(rendered.bytes, {
    contentType: mediaTypes[view.format],
    headers: encoding === "gzip" ? { ...headers, "content-encoding": encoding } : headers,
  })
})
