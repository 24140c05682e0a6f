import { targetOf } from "@glacis/adapters-http/firewall/proxy/paths"
import type { ProxyLink } from "@glacis/adapters-installers/lockfiles/proxy-links"
import { describeUrl } from "@glacis/adapters-upstream/web/web"
import { PackageIndexes } from "@glacis/domain/firewall/proxy/package-index"
import { Context, Effect } from "effect"
import type { Mount } from "./local-proxy.ts"

/** Undefined for a file that the upstream does not list. */
export const upstreamAddress = Effect.fnUntraced(function* (mounts: ReadonlyArray<Mount>, { prefix, path }: ProxyLink) {
  const mount = mounts.find((each) => each.prefix === prefix)
  if (mount === undefined) return undefined
  const target = targetOf(path)
  if (target?.kind === "file") {
    const index = yield* Effect.orElseSucceed(
      Context.get(mount.services, PackageIndexes).open(target.key, target.file),
      () => undefined,
    )
    return index?.locate(target.file)?.url.replace(/(?<=^\w+:\/\/)[^/]*@/, "")
  }
  const [, root, slash] = /^\/registry\/(npm|pypi\/simple)(\/?)$/.exec(path) ?? []
  return root && describeUrl(mount.upstreams[root === "npm" ? "npm" : "PyPI"].url).replace(/\/?$/, slash ?? "")
})
