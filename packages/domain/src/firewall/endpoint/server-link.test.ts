import { Effect } from "effect"
import { expect, it } from "vitest"
import { Forbidden, LimitReached, Unavailable } from "../../kernel/errors.ts"
import { Registries } from "../../packages/registry/registry.ts"
import { NotKept } from "./device.ts"
import { serverLink } from "./server-link.ts"

const down = new Unavailable({ detail: "Connection refused" })
const fromServer = { rulings: [], caveat: "from the server" }
const blockMalware = {
  rule_id: "1",
  name: "Block malware",
  action: "block",
  priority: 1,
  enabled: true,
  conditions: { min_confidence: 0.8 },
  on_unknown: "skip",
  notifications: [],
}
const copies = {
  policy: { version: "1", rules: [blockMalware], entries: [] },
  malware: { fetched_at: "2026-01-01T00:00:00Z", npm: [{ name: "evil", id: "MAL-1" }], PyPI: [] },
}
const registries = { lookalikes: Effect.succeed(() => null), homeOf: () => undefined, isPrivate: () => false }

/** A device whose server fails with `device.failure` for as long as that is set. */
const startDevice = async (kept = copies) => {
  const device = { failure: undefined, kept, admitted: [], log: [] }
  const answer = () => (device.failure ? Effect.fail(device.failure) : Effect.succeed(fromServer))
  const linking = serverLink({
    server: {
      screen: answer,
      admit: ({ name }) =>
        Effect.tap(
          answer(),
          Effect.sync(() => device.admitted.push(name)),
        ),
    },
    kept: {
      policy: { read: Effect.sync(() => device.kept.policy) },
      malware: { read: Effect.sync(() => device.kept.malware) },
      discard: Effect.sync(() => Object.assign(device, { kept: {} })),
    },
    notify: (line) => Effect.sync(() => device.log.push(line)),
  })
  const link = await Effect.runPromise(Effect.provideService(linking, Registries, registries))
  const download = (name, fail_open = false) =>
    link.verdictSource
      .admit({ ecosystem: "npm", name, offers: [{ file: "a.tgz", version: "1.0.0" }], fail_open })
      .pipe(Effect.catch(Effect.succeed), Effect.runPromise)
  const heartbeat = (failure) => Effect.runPromise(link.check(failure ? Effect.fail(failure) : Effect.void))
  return Object.assign(device, { link, download, heartbeat })
}

it("refuses everything in an outage, or failing open only what the kept copies refuse", async () => {
  const device = await startDevice()
  device.failure = down
  expect((await device.download("fine")).rulings).toMatchObject([{ gap: { code: "no_verdict" } }])
  expect(await device.download("fine", true)).toMatchObject({ rulings: [], caveat: expect.stringContaining("2026") })
  expect((await device.download("evil", true)).rulings).toMatchObject([{ action: "block", malware: true }])
})

it.each(["policy", "malware"])("has no verdict in an outage without a kept %s", async (missing) => {
  const device = await startDevice({ ...copies, [missing]: undefined })
  device.failure = down
  expect(await device.download("fine", true)).toMatchObject({ _tag: "Unavailable" })
})

it("goes back to the server on a heartbeat alone, and reports what it blocked meanwhile", async () => {
  const device = await startDevice()
  await device.heartbeat(down)
  for (const name of ["evil", "evil", "fine"]) expect(await device.download(name)).not.toBe(fromServer)
  await device.heartbeat()
  expect(device.admitted).toEqual(["evil"])
  expect(await device.download("fine")).toBe(fromServer)
})

it("drops its copies when its key is revoked, and does not fail open", async () => {
  const device = await startDevice()
  await device.heartbeat(down)
  await device.heartbeat(new Forbidden({ code: "key_refused", detail: "In any words" }))
  await device.heartbeat(down)
  expect(device.kept).toEqual({})
  expect(await device.download("fine", true)).toMatchObject({
    _tag: "Forbidden",
    detail: expect.stringContaining("revoked"),
  })
})

it("takes a captive portal's refusal for an outage, and keeps its copies", async () => {
  const device = await startDevice()
  device.failure = new Forbidden({ detail: "Sign in to the hotel's network" })
  await device.heartbeat(device.failure)
  expect([device.link.isOnline(), device.kept]).toEqual([false, copies])
})

it("passes a rate limit on, and does not take it for an outage", async () => {
  const device = await startDevice()
  device.failure = new LimitReached({ detail: "Too many calls", retryAfterSeconds: 1 })
  expect(await device.download("fine", true)).toBe(device.failure)
  await device.heartbeat(device.failure)
  expect(device.link.isOnline()).toBe(true)
})

it("stays with a server that answers when a copy cannot be written, and warns once", async () => {
  const device = await startDevice()
  for (const _ of [1, 2]) await device.heartbeat(new NotKept({ detail: "The disk is full" }))
  expect(await device.download("fine")).toBe(fromServer)
  expect(device.log).toEqual(["warning: the cached policy is not renewed: The disk is full"])
})
