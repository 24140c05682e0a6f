import { callApi } from "@glacis/adapters-http/api/client"
import { fetchText } from "@glacis/adapters-upstream/web/outbound"
import { acceptsKind, type Policy } from "@glacis/domain/kernel/access/policy"
import { LimitReached } from "@glacis/domain/kernel/errors"
import { type Backend, ServerDown } from "@glacis/library/backend/backend"
import { CommandFailed } from "@glacis/library/command-failed"
import { Effect } from "effect"
import { notify } from "../terminal/output.ts"
import { type Credential, chooseCredential } from "./credentials.ts"

const whatIsMissing = (policy: Policy, url: string): string => {
  const ways = [
    acceptsKind(policy, "firewall") && "set GLACIS_API_KEY to a firewall key",
    acceptsKind(policy, "fetch") && "set GLACIS_API_KEY to an API key",
    acceptsKind(policy, "session") && "sign in with `glacis login`",
    acceptsKind(policy, "agent") && "enroll this device with `glacis enroll`",
  ]
  return `No credential that ${url} accepts for this: ${ways.filter(Boolean).join(", or ") || "set GLACIS_API_KEY"}`
}

export const remoteBackend = (url: string, held: ReadonlyArray<Credential>, longestWaitSeconds = 60): Backend => {
  const client = {
    baseUrl: url,
    fetch: fetchText,
    longestWaitSeconds,
    onRetry: (detail: string, seconds: number) => notify(`${detail}; trying again in ${seconds} s`),
  }
  return {
    server: { url, enrolled: held.some(({ kind }) => kind === "agent") },
    call: (useCase, input, options) => {
      const credential = chooseCredential(useCase.policy, held)?.secret
      return Effect.mapError(
        callApi({ ...client, ...options, credential }, useCase, input),
        ({ detail, status, refusal, down, retryAfterSeconds = 1 }) => {
          if (status === 429) return new LimitReached({ detail, retryAfterSeconds })
          if (down) return new ServerDown({ detail })
          const lacksCredential =
            status === 401 && credential === undefined && !acceptsKind(useCase.policy, "anonymous")
          if (lacksCredential) return new CommandFailed({ detail: whatIsMissing(useCase.policy, url) })
          return refusal ?? new CommandFailed({ detail })
        },
      )
    },
    ifLocal: () => Effect.void,
  }
}
