import { type AddressedRelease, npmReleaseAt } from "@glacis/domain/packages/download-address"
import { askedByAddress, servedEntry, unknownAddress } from "../addresses.ts"
import { type Download, type Entry, local, release } from "../reader.ts"

/** Splits `name@rest`, where the name may have a scope and the rest may hold `@` too. */
export const splitSpecifier = (text: string): readonly [name: string, rest: string] => {
  const at = text.indexOf("@", 1)
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + 1)]
}

export const isLocalSource = (source: string): boolean =>
  /^((file|link|portal|workspace|root):|\.{1,2}\/)/.test(source) && !/\.(tgz|tar|tar\.gz)($|[#:])/.test(source)

/** Whether a manifest's specifier is a repository, a URL or a path, and not a range, a tag or an alias. */
export const isAddress = (specifier: string): boolean =>
  !/^(npm|jsr|catalog):/.test(specifier) && /[:/]|\.tgz$/.test(specifier)

/** Gives the package behind an alias such as `npm:real@1.0.0`, and any other as it is. */
export const unaliased = (name: string, specifier: string): readonly [name: string, specifier: string] =>
  /^npm:(.+@|@|[a-z][\w.-]*$)/i.test(specifier)
    ? splitSpecifier(specifier.slice("npm:".length))
    : [name, specifier.replace(/^npm:/, "")]

/** One entry of a lockfile of any of npm's clients. */
export interface NpmPin extends Download {
  readonly name: string
  /** Or what stands in its place: an alias of another package, a path or a URL. */
  readonly version: string
  /** Whether the file says that it was asked for by git, URL or path. By default, whether such a thing stands for its version. */
  readonly isAskedByAddress?: boolean
}

const nameTheSource =
  "Lock the package again from a registry. If a dependency does need this source, name it in your package.json, " +
  "under `overrides` or `resolutions`."

/** `isWanted` tells whether the project asks for an address. Without it, the lockfile's own claim is trusted. */
export const npmEntries = (pin: NpmPin, isWanted?: (address: string) => boolean): ReadonlyArray<Entry> => {
  const [name, version] = unaliased(pin.name, pin.version)
  const address = pin.address || (isAddress(version) ? version : undefined)
  const { integrity, isAskedByAddress = isAddress(version) } = pin
  if (address === undefined) {
    const entry = release("npm", name, version)
    return [entry.kind === "package" && integrity ? { ...entry, downloads: [{ integrity }] } : entry]
  }
  if (isLocalSource(address)) return [local(name)]
  const served = npmReleaseAt(address)
  if (served === undefined && isWanted ? isWanted(address) : isAskedByAddress)
    return askedByAddress(name, served, { address, integrity })
  const claimed: AddressedRelease = { ecosystem: "npm", name, version: isAddress(version) ? "" : version }
  if (served) return [servedEntry(claimed, served, [{ address, integrity }])]
  return [{ ...unknownAddress(claimed, address), ...(isWanted && { remedy: nameTheSource }) }]
}
