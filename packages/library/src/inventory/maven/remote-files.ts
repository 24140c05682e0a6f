import { maxPomBytes } from "@glacis/adapters-formats/inventory/maven/pom"
import type { RemoteSettings } from "@glacis/adapters-formats/inventory/maven/remotes"
import type { RepositoryFiles } from "@glacis/adapters-formats/inventory/maven/repository-chain"
import { type MavenServerFailed, mavenFiles } from "@glacis/adapters-upstream/packages/maven-files"
import { webLayer } from "@glacis/adapters-upstream/web/web"
import { matchesGlob } from "@glacis/domain/policy/rules/glob"
import { Effect } from "effect"
import { version } from "../../version.ts"

/** Plain data, so that it can enter a thread. */
export interface MavenNetwork {
  readonly upstream: RemoteSettings["upstream"]
  readonly offline: boolean
  readonly privatePackages: ReadonlyArray<string>
  readonly deadlineMillis: number
  readonly cacheFolder: string
}

/** Repositories over HTTP. `explain` words a failure for whoever can mend it. */
export const remoteFiles = Effect.fnUntraced(function* (
  network: MavenNetwork,
  explain: (failure: MavenServerFailed) => { readonly cause: string; readonly remedy: string },
): Effect.fn.Return<Pick<RepositoryFiles, "fetch" | "isPrivate">> {
  const { upstream, offline, privatePackages } = network
  const web = webLayer({ offline, namedUrls: upstream ? [upstream.url] : [], userAgent: `glacis/${version}` })
  const fetch = yield* Effect.provide(mavenFiles({ ...network, maxBytes: maxPomBytes }), web)
  return {
    fetch: (remote, path, mayChange) => Effect.result(Effect.mapError(fetch(remote, path, mayChange), explain)),
    isPrivate: (name) => privatePackages.some((glob) => matchesGlob(glob.toLowerCase(), name.toLowerCase())),
  }
})
