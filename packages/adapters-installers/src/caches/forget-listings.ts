import { createHash } from "node:crypto"
import { readdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import { Effect } from "effect"
import { addressesAt } from "../launch/proxy-addresses.ts"
import { homeOf } from "../settings/user-files.ts"

const forgetBelow = (folder: string, isOurs: (name: string) => boolean, levels: number): void => {
  for (const entry of readdirSync(folder, { withFileTypes: true }).filter((each) => each.isDirectory())) {
    const path = join(folder, entry.name)
    if (isOurs(entry.name)) rmSync(path, { recursive: true, force: true })
    else if (levels > 1) forgetBelow(path, isOurs, levels - 1)
  }
}

/** pnpm and Yarn 4 take an exact version from a listing that they kept, without asking whether it is still allowed. */
export const forgetListings = (environment: Environment, origin: string): Effect.Effect<void> => {
  const { XDG_CACHE_HOME, XDG_DATA_HOME, YARN_GLOBAL_FOLDER } = environment
  const [home, { hostname, port }] = [homeOf(environment), new URL(origin)]
  const caches = XDG_CACHE_HOME || join(home, process.platform === "darwin" ? "Library/Caches" : ".cache")
  const yarn = YARN_GLOBAL_FOLDER || (XDG_DATA_HOME ? join(XDG_DATA_HOME, "yarn/berry") : join(home, ".yarn/berry"))
  const yarnNames = [
    hostname,
    createHash("sha512").update(addressesAt(origin).defaults.npm.replace(/\/$/, "")).digest("hex").slice(0, 32),
  ]
  const forget = (...where: Parameters<typeof forgetBelow>) => Effect.ignore(Effect.try(() => forgetBelow(...where)))
  return Effect.andThen(
    // The depth and the name of a registry's folder differ between each tool's versions.
    forget(join(caches, "pnpm"), (name) => new RegExp(`${hostname}\\+${port}\\b`).test(name), 3),
    forget(join(yarn, "metadata/npm"), (name) => yarnNames.includes(name), 2),
  )
}
