import { relative, resolve } from "node:path"
import {
  type LinkedFile,
  leadsPastProxy,
  linkedFiles,
  mayHoldAddresses,
  unlink,
} from "@glacis/adapters-installers/lockfiles/linked-files"
import { readInstallation } from "@glacis/adapters-installers/settings/user-files"
import { plural } from "@glacis/domain/kernel/text"
import { proxyForAnyTool } from "@glacis/library/firewall/local-proxy"
import { upstreamAddress } from "@glacis/library/firewall/upstream-address"
import { type Overrides, readSettings } from "@glacis/library/settings/settings"
import { Effect } from "effect"

const describe = ({ path, links }: LinkedFile): string => {
  const origins = new Set(links.map(({ origin }) => origin.replace(/\/\/[^/]*@/, "//")))
  return (
    `${relative(".", path)} holds ${plural(links.length, "address", "addresses")} of the proxy at ` +
    `${[...origins].join(", ")}, and will not install without it`
  )
}

const describeBypass = (path: string): string =>
  `${relative(".", path)} holds addresses that its tool fetches past \`glacis system\`. Install it with \`glacis run\``

/** What would stop this folder's lockfiles on a machine without Glacis, or take them past this machine's proxy. */
export const checkLockfiles = Effect.fnUntraced(function* (
  files: ReadonlyArray<string>,
  options: Overrides & { readonly fix: boolean },
) {
  const paths = files.filter(mayHoldAddresses).map((path) => resolve(path))
  if (options.fix) {
    const settings = yield* readSettings(process.env, options)
    const { mounts } = yield* proxyForAnyTool(settings, [process.cwd()])
    yield* Effect.forEach(linkedFiles(paths), (file) => unlink((link) => upstreamAddress(mounts, link), file))
  }
  const advice = options.fix
    ? "No other address is known: set GLACIS_NPM_UPSTREAM or GLACIS_PYPI_UPSTREAM"
    : "Run `glacis doctor --fix`"
  const linked = linkedFiles(paths).map((file) => `${describe(file)}. ${advice}`)
  const unguarded = readInstallation(process.env) === undefined ? [] : paths.filter(leadsPastProxy).map(describeBypass)
  return { count: paths.length, problems: [...linked, ...unguarded] }
}, Effect.scoped)
