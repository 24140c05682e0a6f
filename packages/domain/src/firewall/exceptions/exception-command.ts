import type { PackageRef } from "../../packages/ecosystem.ts"
import { purlOfPackage } from "../../packages/purl.ts"

const shellWord = (text: string): string => (/^[\w@%+:./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`)

/** Who was refused, by id. Where that is not known, a scope of the requester's that takes them in. */
export type RequestScope = { readonly id: string } | "user" | "team" | "org"

/** What to type to ask for a release. It lifts the refusal whoever types it, as when a build printed it. */
export const commandToRequest = (release: PackageRef, scope: RequestScope = "user"): string => {
  const command = `glacis exception request ${shellWord(purlOfPackage(release))} --reason 'why you need it'`
  if (typeof scope === "object") return `${command} --for ${shellWord(scope.id)}`
  return scope === "user" ? command : `${command} --scope ${scope}`
}
