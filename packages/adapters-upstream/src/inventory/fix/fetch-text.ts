import { NotInCatalogue } from "@glacis/domain/inventory/fix/catalogue"
import { Effect } from "effect"
import { type Upstream, upstreamClient } from "../../firewall/proxy/upstream.ts"
import { readCapped } from "../../web/read-body.ts"
import { Web, webFailure } from "../../web/web.ts"

/** Gives a file of the one registry that may hear a package's name. */
export type FetchText = (name: string, path: string) => Effect.Effect<string, NotInCatalogue>

const maxIndexBytes = 32 * 2 ** 20

export const fetchText = Effect.fnUntraced(function* (registry: Upstream, path: string) {
  const client = upstreamClient(yield* Web, registry)
  const { response, url } = yield* Effect.mapError(
    client.get(`${client.root}/${path}`, {}),
    ({ detail }) => new NotInCatalogue({ detail }),
  )
  return yield* Effect.tryPromise({
    try: async () => String(await readCapped(response.body, maxIndexBytes)),
    catch: (error) => new NotInCatalogue({ detail: webFailure(url, error).detail }),
  })
}, Effect.scoped)
