import { Effect } from "effect"
import { expect, it } from "vitest"
import { readAlertTargets } from "./alert-targets.ts"

const senders = { GLACIS_SMTP_URL: "smtp://mail.example", GLACIS_SLACK_BOT_TOKEN: "token" }
const read = (GLACIS_FEED_ALERTS, others = senders) =>
  Effect.runSync(
    Effect.catch(readAlertTargets({ GLACIS_FEED_ALERTS, ...others }), ({ detail }) => Effect.succeed(detail)),
  )

it.each([", ", ",", " ", "; ", "\n"])("reads targets that %j separates", (separator) => {
  const targets = ["https://ops.example/hook", "slack: #security", "ops@corp.example"]
  expect(read(targets.join(separator))).toEqual(targets)
})

it("refuses a target that could never be reached", () => {
  expect(read("ops.example/hook")).toContain("must be a list of URLs")
  expect(read("ops@corp.example", {})).toContain("needs GLACIS_SMTP_URL")
})
