import { PackageIndexes, type ProxiedPackage } from "@glacis/domain/firewall/proxy/package-index"
import type { Check } from "@glacis/domain/sync/doctor-check"
import { Effect } from "effect"

/**
 * Tries one file of a package as an install would, up to the start of its answer. A registry may keep its files on another host,
 * as PyPI does, which a company's proxy does not admit. `setting` names the registry.
 */
export const checkFileHost = Effect.fnUntraced(function* (key: ProxiedPackage, setting: string) {
  const indexes = yield* PackageIndexes
  const finding = (state: Check["state"], detail: string): Check => ({ check: `${key.ecosystem} files`, state, detail })
  // A failure to get the listing is reported by the registry's own check.
  const index = yield* Effect.orElseSucceed(indexes.open(key), () => undefined)
  const releaseFile =
    index?.files.findLast(({ version }) => version === index.listing.latestStable) ?? index?.files.at(-1)
  const located = releaseFile && index?.locate(releaseFile.file)
  if (located === undefined) return []

  const { host } = new URL(located.url)
  const remedies = `Open the way to it (HTTPS_PROXY, NO_PROXY, GLACIS_OFFLINE), or name a mirror that serves the files in ${setting}`
  const failure = (cause: string): Check => finding("failed", `${cause}. Installs need ${host}. ${remedies}.`)
  const tried = yield* indexes.download(key, located.url).pipe(
    Effect.match({
      onFailure: ({ detail }) => failure(detail),
      onSuccess: ({ headers }) =>
        headers["content-type"]?.startsWith("text/html")
          ? failure(`${located.releaseFile.file} came as a web page, as from a proxy that wants a sign-in`)
          : finding("ok", `${host} serves them`),
    }),
    Effect.scoped,
    Effect.timeoutOrElse({ duration: "30 seconds", orElse: () => Effect.succeed(failure(`${host} is silent`)) }),
  )
  return [tried]
})
