import { trimCredential } from "@glacis/domain/identity/credentials/authenticate"
import { keyScopes } from "@glacis/domain/kernel/access/key-scopes"
import { acceptsKind, type Policy } from "@glacis/domain/kernel/access/policy"
import type { StoredCredentials } from "./config-file.ts"

export interface Credential {
  /** Undefined for a text that is no key that Glacis knows: the server judges it. */
  readonly kind: string | undefined
  readonly secret: string
}

const toKey = (text: string): Credential => {
  const secret = trimCredential(text)
  return { kind: Object.values(keyScopes).find(({ prefix }) => secret.startsWith(prefix))?.category, secret }
}

/** In the order in which they are tried. */
export const heldCredentials = (
  apiKey: string | undefined,
  { api_key, agent_key, session }: StoredCredentials,
  now: number,
): ReadonlyArray<Credential> => [
  ...(agent_key ? [{ kind: "agent", secret: agent_key }] : []),
  ...[apiKey, api_key].flatMap((key) => (key ? [toKey(key)] : [])),
  ...(session && Date.parse(session.expires_at) > now ? [{ kind: "session", secret: session.token }] : []),
]

/** The first that the use case accepts, so that a key and a session can be held side by side. */
export const chooseCredential = (policy: Policy, held: ReadonlyArray<Credential>): Credential | undefined =>
  policy.accepts === "anyone" ? undefined : held.find(({ kind }) => kind === undefined || acceptsKind(policy, kind))
