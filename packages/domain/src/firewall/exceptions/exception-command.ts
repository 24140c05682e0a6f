import type { PackageRef } from "../../packages/ecosystem.ts"
import { purlOfPackage } from "../../packages/purl.ts"

const shellWord = (text: string): string => (/^[\w@%+:./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`)

/** The id of the user or device that was refused or, when that is unknown, a scope that includes them. */
export type RequestScope = { readonly id: string } | "user" | "team" | "org"

/** Without the extended fields a server does not say who asked, and only the widest scope is sure to include them. */
export const scopeToRequest = (callerId: string | undefined, isFromServer: boolean): RequestScope => {
  if (callerId !== undefined) return { id: callerId }
  return isFromServer ? "org" : "user"
}

/**
 * The command that requests an exception for a release. It names who was refused, so it works for whoever copies it
 * from a build's log.
 */
export const commandToRequest = (release: PackageRef, scope: RequestScope = "user"): string => {
  const command = `glacis exception request ${shellWord(purlOfPackage(release))} --reason 'why you need it'`
  if (typeof scope === "object") return `${command} --for ${shellWord(scope.id)}`
  return scope === "user" ? command : `${command} --scope ${scope}`
}
