import { npmReleaseAt } from "@glacis/adapters-formats/inventory/npm-specifier"
import { pythonAddressEntries } from "@glacis/adapters-formats/inventory/python-addresses"
import type { PackageRef } from "@glacis/domain/packages/ecosystem"

/** The release behind a specifier that gives the address of a registry's download, with or without a name before it. */
export const addressedRelease = (specifier: string): PackageRef | undefined => {
  const [address] = /https?:\/\/[^\s;]+/.exec(specifier) ?? []
  if (address === undefined) return undefined
  const found =
    npmReleaseAt(address) ?? pythonAddressEntries(undefined, address).find((entry) => entry.kind === "package")
  return found && { ecosystem: found.ecosystem, name: found.name, version: found.version }
}
