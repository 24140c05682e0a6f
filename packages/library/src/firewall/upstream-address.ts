import { targetOf } from "@glacis/adapters-http/firewall/proxy/paths"
import type { ProxyLink } from "@glacis/adapters-installers/lockfiles/proxy-links"
import { describeUrl } from "@glacis/adapters-upstream/web/web"
import { ProxiedEcosystem, proxiedEcosystems } from "@glacis/domain/firewall/proxy/ecosystems"
import { Effect } from "effect"
import { indexesOf, type Mount } from "./local-proxy.ts"

/** The upstream's own address for a link to the proxy. Undefined for a file that the upstream does not list. */
export const upstreamAddress = Effect.fnUntraced(function* (mounts: ReadonlyArray<Mount>, { prefix, path }: ProxyLink) {
  const mount = mounts.find((each) => each.prefix === prefix)
  if (mount === undefined) return undefined
  const target = targetOf(path)
  if (target?.kind === "file") {
    const index = yield* Effect.orElseSucceed(indexesOf(mount).open(target.key, target.file), () => undefined)
    return index?.locate(target.file)?.url.replace(/(?<=^\w+:\/\/)[^/]*@/, "")
  }
  const withoutSlash = (text: string): string => text.replace(/\/$/, "")
  const ecosystem = ProxiedEcosystem.literals.find(
    (each) => withoutSlash(proxiedEcosystems[each].registryPath) === withoutSlash(path),
  )
  return ecosystem && withoutSlash(describeUrl(mount.upstreams[ecosystem].url)) + (path.endsWith("/") ? "/" : "")
})
