import { NotFound } from "@glacis/domain/errors"
import { PackageIndexes } from "@glacis/domain/firewall/proxy/package-index"
import type { ProxiedEcosystem } from "@glacis/domain/firewall/proxy/screening"
import { Registries } from "@glacis/domain/packages/registry"
import { Clock, Effect, Layer } from "effect"
import { npmRegistry } from "../../packages/npm.registry.ts"
import { pypiRegistry } from "../../packages/pypi.registry.ts"
import { Web } from "../../web/web.ts"
import { indexCache } from "./index-cache.ts"
import { versionOfTarball } from "./npm.dialect.ts"
import { versionOfDistribution } from "./pypi.dialect.ts"
import { readerAhead } from "./read-ahead.ts"
import { indexReader } from "./read-index.ts"
import { toDownload, type Upstream, upstreamClient } from "./upstream.ts"

export type Upstreams = Readonly<Record<ProxiedEcosystem, Upstream>>

const spelling = {
  npm: { names: npmRegistry.names, versionOf: versionOfTarball },
  PyPI: { names: pypiRegistry.names, versionOf: versionOfDistribution },
}

export const packageIndexesLayer = (upstreams: Upstreams, workerFile: URL) =>
  Layer.effect(
    PackageIndexes,
    Effect.gen(function* () {
      const [web, registries, read] = [yield* Web, yield* Registries, yield* indexReader(workerFile)]
      const clients = { npm: upstreamClient(web, upstreams.npm), PyPI: upstreamClient(web, upstreams.PyPI) }
      const caches = {
        npm: yield* indexCache({
          get: clients.npm.get,
          read,
          // The full packument, since the abbreviated one has no publish times.
          accept: "application/json",
          urlOf: (name) => `${clients.npm.root}/${name.replace("/", "%2f")}`,
        }),
        PyPI: yield* indexCache({
          get: clients.PyPI.get,
          read,
          accept: "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1",
          urlOf: (name) => `${clients.PyPI.root}/${name}/`,
        }),
      }
      const fetch = (ecosystem: ProxiedEcosystem, url: string, etag?: string) =>
        Effect.map(clients[ecosystem].get(url, etag === undefined ? {} : { "if-none-match": etag }), ({ response }) =>
          toDownload(response),
        )

      const open: PackageIndexes["Service"]["open"] = (key, file) => {
        const missing = (why: string) => Effect.fail(new NotFound({ detail: `${key.name} ${why}` }))
        if (!spelling[key.ecosystem].names.test(key.name)) return missing("is no package name")
        if (upstreams[key.ecosystem].isPublic && registries.isPrivate(key))
          return missing("is a private name, which Glacis does not fetch from a public registry")
        return caches[key.ecosystem].open(key, file)
      }
      const ahead = yield* readerAhead

      return PackageIndexes.of({
        open,
        readAhead: Effect.fnUntraced(function* (key, prepare) {
          if (!caches[key.ecosystem].isWorthReadingAhead(key, yield* Clock.currentTimeMillis)) return
          yield* ahead(
            `${key.ecosystem} ${key.name}`,
            Effect.flatMap(
              Effect.suspend(() => open(key)),
              prepare,
            ),
          )
        }),
        versionOf: ({ ecosystem, name }, file) =>
          spelling[ecosystem].names.test(name) && /^[\w.!+~'()*-]{1,256}$/.test(file)
            ? spelling[ecosystem].versionOf(name, file)
            : undefined,
        download: fetch,
        relay: (path) => fetch("npm", clients.npm.root + path),
      })
    }),
  )
