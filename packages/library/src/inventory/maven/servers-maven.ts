import { accessThrough, type MavenAccess } from "@glacis/adapters-formats/inventory/maven/access"
import { remotesFor } from "@glacis/adapters-formats/inventory/maven/remotes"
import { repositoryChain } from "@glacis/adapters-formats/inventory/maven/repository-chain"
import { readSettings } from "@glacis/adapters-formats/inventory/maven/settings"
import { Clock, Effect, Result } from "effect"
import { type MavenNetwork, remoteFiles } from "./remote-files.ts"

/** Well within the time that the thread which reads an upload has. */
const fetchingMillis = 20_000

const scanLocally = "run `glacis scan` in the project"

/** Tenants are not told the upstream's address. */
const failed = {
  cause: "was not given by this server's Maven upstream",
  remedy: `Send the files again, or ${scanLocally}.`,
}

const tooSlow = {
  cause: `was not fetched within ${fetchingMillis / 1000} s`,
  remedy: `Send the files again, since what was fetched is kept, or ${scanLocally}.`,
}

/**
 * For uploaded POMs. Only the operator's upstream is asked: no repository that a file names, and neither the local
 * repository nor the settings of the user who runs the server, which would be lent to every tenant.
 */
export const serversMaven = Effect.fnUntraced(function* (network: MavenNetwork): Effect.fn.Return<MavenAccess> {
  const { fetch, isPrivate } = yield* remoteFiles(network, () => failed)
  const end = (yield* Clock.currentTimeMillis) + fetchingMillis
  const remotes = remotesFor([], { settings: readSettings([], () => undefined), upstream: network.upstream })
  return accessThrough(
    repositoryChain({
      local: () => [],
      remotesFor: () => remotes,
      isPrivate,
      fetch: Effect.fnUntraced(function* (...file) {
        const left = end - (yield* Clock.currentTimeMillis)
        const giveUp = () => Effect.succeed(Result.fail(tooSlow))
        return yield* left > 0 ? Effect.timeoutOrElse(fetch(...file), { duration: left, orElse: giveUp }) : giveUp()
      }),
    }),
  )
})
