import { notify } from "@glacis/cli/terminal/output"
import type { BackendError } from "@glacis/library/backend/backend"
import { probeOf, proxyIsOff } from "@glacis/library/firewall/backend-registry"
import type { KeptFiles } from "@glacis/library/firewall/device/kept-files"
import { Effect } from "effect"
import { signInRequired } from "../../kernel/access/caller.ts"
import { type DomainError, Forbidden, Unavailable } from "../../kernel/errors.ts"
import type { Registries } from "../../packages/registry/registry.ts"
import type { PackageVerdicts, VerdictQuery, VerdictSource } from "../proxy/verdicts.ts"
import { loadKeptVerdicts } from "./load-kept.ts"

type Judge = (query: VerdictQuery) => Effect.Effect<PackageVerdicts, DomainError>

const patience = "10 seconds"
const mostUnreported = 1000

/** A captive portal answers 401 and 403 too, so only the server's own words count. */
const isRevoked = ({ detail }: { readonly detail: string }): boolean => detail === signInRequired().detail

const revoked = new Forbidden({ detail: "This device's key is revoked. Run `glacis enroll --force`" })

/** Asks the server while it answers, and the kept copies from its first failure until its next heartbeat. */
export const serverLink = Effect.fnUntraced(function* (online: VerdictSource, kept: KeptFiles) {
  const services = yield* Effect.context<Registries>()
  let standIn: Effect.Effect<Judge> | undefined
  let wasRevoked = false
  let lastWarning: string | undefined
  const unreported = new Map<string, VerdictQuery>()

  const lose = Effect.fnUntraced(function* (error: { readonly detail: string }) {
    if (isRevoked(error) && !wasRevoked) {
      wasRevoked = true
      standIn = Effect.succeed(() => Effect.fail(revoked))
      yield* Effect.andThen(kept.discard, notify(revoked.detail))
    } else if (standIn === undefined) {
      standIn = yield* Effect.cached(Effect.uninterruptible(Effect.provideContext(loadKeptVerdicts(kept), services)))
      yield* notify(
        `The server is out of reach, so installs are refused, or with --fail-open judged by the cached policy and malware list. ${error.detail}`,
      )
    }
  })

  const inTime = <A, E>(call: Effect.Effect<A, E>) =>
    Effect.timeoutOrElse(call, {
      duration: patience,
      orElse: () => Effect.fail(new Unavailable({ detail: `It gave no answer in ${patience}` })),
    })

  /** Refusals that the server has not heard of are put to it again, so that it audits them and raises approvals. */
  const regain = Effect.gen(function* () {
    if (standIn !== undefined) yield* notify("The server answers again")
    standIn = undefined
    wasRevoked = false
    for (const [id, query] of unreported) {
      yield* inTime(online.admit(query))
      unreported.delete(id)
    }
  })

  const ask = (call: Judge, note: (query: VerdictQuery, verdicts: PackageVerdicts) => void): Judge =>
    Effect.fnUntraced(function* (query) {
      if (standIn === undefined) {
        const answer = yield* Effect.result(inTime(call(query)))
        if (answer._tag === "Success") return answer.success
        // The server is there, and has said no.
        if (answer.failure.detail === proxyIsOff || answer.failure._tag === "LimitReached") return yield* answer.failure
        yield* lose(answer.failure)
      }
      if (standIn === undefined) return yield* call(query)
      const verdicts = yield* (yield* standIn)(query)
      note(query, verdicts)
      return verdicts
    })

  const verdictSource: VerdictSource = {
    screen: ask(online.screen, () => undefined),
    admit: ask(online.admit, (query, { rulings }) => {
      if (rulings.some(({ gap }) => gap === undefined) && unreported.size < mostUnreported)
        unreported.set(JSON.stringify(query), query)
    }),
  }

  /** A heartbeat may fail for a cause of its own, such as a full disk. That is no reason to judge by old copies. */
  const despite = Effect.fnUntraced(function* ({ detail }: { readonly detail: string }) {
    yield* inTime(online.screen(probeOf("npm")))
    if (detail !== lastWarning) yield* notify(`warning: the cached policy is not renewed: ${detail}`)
    lastWarning = detail
  })

  return {
    verdictSource,
    isAway: () => standIn !== undefined,
    /** Runs a heartbeat, and takes its outcome for the state of the link. */
    check: (heartbeat: Effect.Effect<void, BackendError>) =>
      inTime(heartbeat).pipe(
        Effect.catchIf((error) => error._tag === "CommandFailed" && !isRevoked(error), despite),
        Effect.andThen(regain),
        Effect.catch((error) => (error._tag === "LimitReached" ? Effect.void : lose(error))),
      ),
  }
})
