import { proxyPolicy } from "@glacis/domain/firewall/proxy/access"
import { admitDownload } from "@glacis/domain/firewall/proxy/admit-download"
import { auditReleases } from "@glacis/domain/firewall/proxy/audit-releases"
import { screenListing } from "@glacis/domain/firewall/proxy/screen-listing"
import { makeVerdictCache } from "@glacis/domain/firewall/proxy/verdict-cache"
import type { VerdictQuery } from "@glacis/domain/firewall/proxy/verdicts"
import { authenticate } from "@glacis/domain/identity/credentials/authenticate"
import { Secrets } from "@glacis/domain/identity/secrets"
import { memberOf } from "@glacis/domain/kernel/access/caller"
import { enter } from "@glacis/domain/kernel/access/gate"
import type { Call } from "@glacis/domain/kernel/access/use-case"
import { Unavailable } from "@glacis/domain/kernel/errors"
import { AdvisoryLookup } from "@glacis/domain/packages/advisories/advisory-lookup"
import { Effect, Option } from "effect"
import type { HttpServerRequest } from "effect/http"
import { LRUCache } from "lru-cache"
import type { RouteServices } from "../../api/routes.ts"
import { headerCredential } from "../../identity/identify.ts"
import { timing } from "../../server/metrics.ts"
import { errorResponse } from "../../server/responses.ts"
import { answerRegistry, type Registry } from "./registry.ts"
import { failure } from "./replies.ts"

type Request = HttpServerRequest.HttpServerRequest

export interface SharedRegistrySettings {
  readonly proxyFailOpen: boolean
  /** Without it, links start as the request did. */
  readonly publicUrl: string | undefined
  readonly trustedProxyHops: number
}

export const registryPath = "/registry/*"

/** pip and uv send basic authentication, with the key as the password or as a name without one. */
const keyOf = (request: Request): string | undefined => {
  const encoded = /^Basic\s+(\S+)/i.exec(request.headers.authorization ?? "")?.[1]
  if (encoded === undefined) return headerCredential(request)
  const [user, password] = Buffer.from(encoded, "base64").toString().split(":")
  return password?.startsWith("svc_") || !user?.startsWith("svc_") ? password || user : user
}

const originOf = ({ headers }: Request, { publicUrl, trustedProxyHops }: SharedRegistrySettings): string => {
  const secure = trustedProxyHops > 0 && headers["x-forwarded-proto"]?.startsWith("https")
  return publicUrl ?? URL.parse(`${secure ? "https" : "http"}://${headers.host}`)?.origin ?? ""
}

const logged = <A, E, R>(verdict: Effect.Effect<A, E, R>) =>
  Effect.tapError(verdict, (error) =>
    error instanceof Unavailable && error.cause
      ? Effect.logError("The proxy has no verdict", error.cause)
      : Effect.void,
  )

/** Outside the route table: its replies are the registries' formats, and each request may need several verdicts. */
export const sharedRegistry = (settings: SharedRegistrySettings) => {
  const cached = makeVerdictCache()
  const screen = Effect.fnUntraced(function* (call: Call, query: VerdictQuery, listingRevision?: string) {
    const judge = screenListing.run(query, call)
    if (listingRevision === undefined) return yield* judge
    const requester = { member: yield* memberOf(call.caller), device: call.caller.device }
    return yield* cached(requester, query, listingRevision, judge)
  })

  const registryFor = (call: Call): Registry<RouteServices> => ({
    failOpen: settings.proxyFailOpen,
    verdictSource: {
      screen: (query, listingRevision) => logged(screen(call, query, listingRevision)),
      admit: (query) => logged(admitDownload.run(query, call)),
    },
    expect: (keys) => AdvisoryLookup.use(({ dossiers }) => dossiers(keys)),
    audit: (input) => logged(auditReleases.run(input, call)),
  })

  // Failing open is no reason to let strangers use the upstream's credentials. Only keys that were good lately pass.
  const lately = new LRUCache<string, Call>({ max: 10_000, ttl: 86_400_000 })
  const letIn = Effect.fnUntraced(function* (request: Request) {
    const key = keyOf(request)
    const entering = enter(proxyPolicy, {
      identify: authenticate(
        key,
        Option.getOrElse(request.remoteAddress, () => "unknown"),
      ),
    })
    if (!settings.proxyFailOpen || key === undefined) return yield* entering
    const secrets = yield* Secrets
    const digest = secrets.digest(key)
    return yield* entering.pipe(
      Effect.tap((call) => Effect.sync(() => lately.set(digest, call))),
      Effect.catch((error) => {
        if (error._tag !== "Unavailable" && error._tag !== "LimitReached") lately.delete(digest)
        const known = error._tag === "Unavailable" ? lately.get(digest) : undefined
        return known === undefined ? Effect.fail(error) : Effect.succeed(known)
      }),
    )
  })

  const timed = timing({ method: "GET", path: registryPath })
  return (request: Request) =>
    timed(
      Effect.matchEffect(letIn(request), {
        onSuccess: (call) => answerRegistry(registryFor(call), originOf(request, settings), request),
        onFailure: (error) => Effect.succeed(error._tag === "NotFound" ? errorResponse(error) : failure(error)),
      }),
    )
}
