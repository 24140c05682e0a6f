import type { HomeRegistry, Registries, RegistryKey } from "../../../packages/registry/registry.ts"
import { matchesConcealed } from "./private-names.ts"
import { saltedBy, type Terms } from "./terms.ts"

type Service = Registries["Service"]

/**
 * A device asks its own registries for facts. What the answers mean is the server's to say, or a setting of the device
 * could waive a rule on age, or turn a namesake's malware report into a warning.
 */
export const registriesUnder = (terms: Terms, own: Service, unsalted: (text: string) => string): Service => {
  const digest = saltedBy(terms.device_id, unsalted)
  const asOnServer = ({ ecosystem, registry }: RegistryKey, home: HomeRegistry): HomeRegistry => {
    const upstream = terms.upstreams.find((each) => each.ecosystem === ecosystem)
    const isServers = digest(home.url) === upstream?.digest
    const isDefault = registry === undefined || isServers
    const whenAsked = home.access === "offline" ? "open" : home.access
    return {
      url: home.url,
      chosenBy: isDefault ? "default" : "caller",
      access: upstream?.offline ? "offline" : whenAsked,
      // Another registry may only lag behind, or hold young releases back.
      hasLastWord: isServers && home.hasLastWord,
    }
  }
  return {
    ...own,
    isPrivate: (key) => matchesConcealed(terms.private_names, key, digest),
    homeOf: (key) => {
      const home = own.homeOf(key)
      return home && asOnServer(key, home)
    },
  }
}
