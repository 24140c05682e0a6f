import { Effect } from "effect"
import { expect, it } from "vitest"
import { serverLink } from "./server-link.ts"

const [outage, refusal, revoked] = ["outage", "refusal", "revoked"].map((detail) => ({ detail }))

const startDevice = () => {
  const log = []
  const note = (line) => Effect.sync(() => log.push(line))
  const link = serverLink({
    troubleOf: ({ detail }) => detail,
    onAway: () => note("away"),
    onBack: note("back"),
    onRevoked: note("revoked"),
  })
  const server = (failure) => (failure ? Effect.fail(failure) : Effect.succeed("server"))
  return {
    log,
    ask: (failure) =>
      link.ask(server(failure), () => Effect.succeed("copy")).pipe(Effect.catch(Effect.succeed), Effect.runSync),
    heartbeat: (failure) => Effect.runSync(link.check(server(failure))),
  }
}

it("turns to the copy at the first outage, and back on a heartbeat alone", () => {
  const { ask, heartbeat, log } = startDevice()
  expect([ask(), ask(outage), ask()]).toEqual(["server", "copy", "copy"])
  heartbeat(outage)
  expect(ask()).toBe("copy")
  heartbeat()
  expect([ask(), log]).toEqual(["server", ["away", "back"]])
})

it("passes a refusal on, and does not take it for an outage", () => {
  const { ask, heartbeat, log } = startDevice()
  expect(ask(refusal)).toBe(refusal)
  heartbeat(refusal)
  expect([ask(), log]).toEqual(["server", []])
})

it("refuses everything once its key is revoked, also in a later outage", () => {
  const { ask, heartbeat, log } = startDevice()
  expect(ask(revoked)).toMatchObject({ code: "key_refused" })
  heartbeat(outage)
  expect([ask(outage), log]).toMatchObject([{ code: "key_refused" }, ["revoked"]])
})
