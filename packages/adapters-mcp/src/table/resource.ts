import type { Caller } from "@glacis/domain/kernel/access/caller"
import type { FlagStore } from "@glacis/domain/kernel/access/flags"
import { decodeInput } from "@glacis/domain/kernel/access/input"
import type { Policy } from "@glacis/domain/kernel/access/policy"
import type { InputSchema, OutputSchema, UseCase } from "@glacis/domain/kernel/access/use-case"
import type { DomainError } from "@glacis/domain/kernel/errors"
import type { Meters } from "@glacis/domain/kernel/metering/meters"
import { type Effect, Schema } from "effect"
import { type Access, callThroughGate, offered } from "./offer.ts"

type Fields = Readonly<Record<string, string>>

/** A use case at a URI. The template's last segment, and then the query, fill the fields of its input. */
export interface Resource<R = never> {
  readonly uri: string
  readonly name: string
  readonly description: string
  readonly policy: Policy
  readonly isTemplate: boolean
  /** Undefined when the URI is not this resource's. */
  readonly match: (uri: string) => Fields | undefined
  readonly read: (caller: Caller, fields: Fields) => Effect.Effect<unknown, DomainError, R | FlagStore | Meters>
}

interface ResourceDefinition {
  readonly name: string
  readonly description: string
  /** The field that the template's variable fills, where its name differs. */
  readonly fills?: string
  readonly access?: Access
}

export const resource = <R>(
  uri: `svc://${string}`,
  original: UseCase<InputSchema, OutputSchema, R>,
  { name, description, fills, access }: ResourceDefinition,
): Resource<R> => {
  const useCase = offered(original, access)
  const [stem = uri, variable] = uri.split(/[{}]/)
  const fromText = Schema.toCodecStringTree(useCase.input)
  return {
    uri,
    name,
    description,
    policy: useCase.policy,
    isTemplate: variable !== undefined,
    match: (asked) => {
      const [, segment, query = ""] =
        (asked.startsWith(stem) && /^([^/?]*)(\?.*)?$/.exec(asked.slice(stem.length))) || []
      if (segment === undefined || (segment === "") !== (variable === undefined)) return undefined
      // Read as a query's value, a segment with a faulty escape stays text instead of throwing.
      const filled =
        variable === undefined ? "" : `&${fills ?? variable}=${segment.replace(/[+&]/g, encodeURIComponent)}`
      return Object.fromEntries(new URLSearchParams(query + filled))
    },
    read: (caller, fields) => callThroughGate(useCase, caller, decodeInput(fromText, fields)),
  }
}
