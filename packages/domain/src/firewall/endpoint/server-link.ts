import { Effect, Result } from "effect"
import { type DomainError, type ErrorCode, Forbidden, Unavailable } from "../../kernel/errors.ts"
import type { Registries } from "../../packages/registry/registry.ts"
import { probeOf } from "../proxy/probe.ts"
import type { PackageVerdicts, VerdictQuery, VerdictSource } from "../proxy/verdicts.ts"
import type { EnrolledDevice, NotKept } from "./device.ts"
import { loadKeptVerdicts } from "./load-kept.ts"

type Failure = DomainError | NotKept

type LinkState =
  | { readonly name: "online" }
  /** From the first failure until a heartbeat succeeds, the kept copies answer in the server's place. */
  | { readonly name: "away"; readonly standIn: Effect.Effect<VerdictSource["screen"]> }
  /** Everything is refused, also with `--fail-open`. */
  | { readonly name: "revoked" }

const patience = "10 seconds"
const mostUnreported = 1000

const codeOf = (failure: Failure): ErrorCode | undefined => ("code" in failure ? failure.code : undefined)

/** A captive portal answers 401 and 403 too. Those come without this code, and count as an outage. */
const isRevoked = (failure: Failure): boolean => codeOf(failure) === "key_refused"

/** The server is there, and has said no. */
const isRefusal = (failure: Failure): boolean => codeOf(failure) === "proxy_off" || failure._tag === "LimitReached"

/** Such as a full disk, or a feature that is switched off. Verdicts may still work. */
const mayConcernHeartbeatAlone = (failure: Failure): boolean =>
  failure._tag !== "Unavailable" && failure._tag !== "LimitReached" && !isRevoked(failure)

const revoked = new Forbidden({
  code: "key_refused",
  detail: "This device's key is revoked. Run `glacis enroll --force`",
})

const inTime = <A, E>(call: Effect.Effect<A, E>) =>
  Effect.timeoutOrElse(call, {
    duration: patience,
    orElse: () => Effect.fail(new Unavailable({ detail: `It gave no answer in ${patience}` })),
  })

/** Decides who gives a device its verdicts: the server, the kept copies, or nobody. */
export const serverLink = Effect.fnUntraced(function* ({ server, kept, notify }: EnrolledDevice) {
  const services = yield* Effect.context<Registries>()
  let state: LinkState = { name: "online" }
  let lastWarning: string | undefined
  /** Downloads that the kept copies refused, of which the server has not heard. */
  const unreported = new Map<string, VerdictQuery>()

  const lose = Effect.fnUntraced(function* (failure: Failure) {
    if (isRevoked(failure) && state.name !== "revoked") {
      state = { name: "revoked" }
      yield* Effect.andThen(kept.discard, notify(revoked.detail))
    } else if (state.name === "online") {
      const load = Effect.uninterruptible(Effect.provideContext(loadKeptVerdicts(kept), services))
      state = { name: "away", standIn: yield* Effect.cached(load) }
      yield* notify(
        `The server is out of reach, so installs are refused, or with --fail-open judged by the cached policy and malware list. ${failure.detail}`,
      )
    }
  })

  /** The server is asked again about what was refused without it, so that it audits that and raises approvals. */
  const regain = Effect.gen(function* () {
    if (state.name !== "online") yield* notify("The server answers again")
    state = { name: "online" }
    for (const [id, query] of unreported) {
      yield* inTime(server.admit(query))
      unreported.delete(id)
    }
  })

  const noteRefusal = (query: VerdictQuery, { rulings }: PackageVerdicts): void => {
    if (rulings.some(({ gap }) => gap === undefined) && unreported.size < mostUnreported)
      unreported.set(JSON.stringify(query), query)
  }

  const ask = Effect.fnUntraced(function* (how: keyof VerdictSource, query: VerdictQuery) {
    if (state.name === "online") {
      const answer = yield* Effect.result(inTime(server[how](query)))
      if (Result.isSuccess(answer)) return answer.success
      if (isRefusal(answer.failure)) return yield* answer.failure
      yield* lose(answer.failure)
    }
    return yield* askAfterFailure(how, query)
  })

  const askAfterFailure = Effect.fnUntraced(function* (how: keyof VerdictSource, query: VerdictQuery) {
    // A heartbeat may have succeeded in the meantime.
    if (state.name === "online") return yield* server[how](query)
    if (state.name === "revoked") return yield* revoked
    const judge = yield* state.standIn
    const verdicts = yield* judge(query)
    if (how === "admit") noteRefusal(query, verdicts)
    return verdicts
  })

  /** While the server gives verdicts, a failed heartbeat is no reason to judge by old copies. */
  const warnIfStillAnswering = Effect.fnUntraced(function* ({ detail }: Failure) {
    yield* inTime(server.screen(probeOf("npm")))
    if (detail !== lastWarning) yield* notify(`warning: the cached policy is not renewed: ${detail}`)
    lastWarning = detail
  })

  const verdictSource: VerdictSource = {
    screen: (query) => ask("screen", query),
    admit: (query) => ask("admit", query),
  }
  return {
    verdictSource,
    isOnline: (): boolean => state.name === "online",
    /** Runs a heartbeat, and takes its outcome for the state of the link. */
    check: (heartbeat: Effect.Effect<void, Failure>): Effect.Effect<void> =>
      inTime(heartbeat).pipe(
        Effect.catchIf(mayConcernHeartbeatAlone, warnIfStillAnswering),
        Effect.andThen(regain),
        Effect.catch((failure) => (failure._tag === "LimitReached" ? Effect.void : lose(failure))),
      ),
  }
})

export type ServerLink = Effect.Success<ReturnType<typeof serverLink>>
