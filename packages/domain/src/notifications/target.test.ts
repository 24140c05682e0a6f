import { expect, it } from "vitest"
import { parseTarget, targetsIn, whyNoTarget } from "./target.ts"

it.each([
  ["https://hooks.example/a?b", { kind: "webhook", url: "https://hooks.example/a?b" }],
  [" Webhook: HTTPS://hooks.example ", { kind: "webhook", url: "HTTPS://hooks.example" }],
  ["slack:#security", { kind: "slack", channel: "#security" }],
  ["#security", { kind: "slack", channel: "#security" }],
  ["Slack: C0123ABC", { kind: "slack", channel: "C0123ABC" }],
  ["mailto:sec+fw@corp.example", { kind: "email", address: "sec+fw@corp.example" }],
  ["Email: sec@corp.example", { kind: "email", address: "sec@corp.example" }],
  ["sec@corp.example", { kind: "email", address: "sec@corp.example" }],
  ["a@corp.example, b@corp.example", undefined],
  ["a@corp.example\nBcc: b@corp.example", undefined],
  ["ftp://files.example", undefined],
  ["security", undefined],
])("reads %j", (text, target) => expect(parseTarget(text)).toEqual(target))

it.each([
  [" Slack: #security ", ["Slack: #security"]],
  ["https://hooks.example/a?ids=1,2;3", ["https://hooks.example/a?ids=1,2;3"]],
  ["https://a.example/x https://b.example/y", ["https://a.example/x", "https://b.example/y"]],
  ["https://a.example/x,https://b.example/y;", ["https://a.example/x", "https://b.example/y"]],
  ["https://a.example/x,", ["https://a.example/x"]],
  ["a@corp.example;b@corp.example, slack: #sec", ["a@corp.example", "b@corp.example", "slack:#sec"]],
  ["#sec,https://a.example/x", ["#sec", "https://a.example/x"]],
  ["https://a.example/x hooks.example/y", undefined],
  [",", undefined],
])("finds the targets in %j", (line, targets) => expect(targetsIn(line)).toEqual(targets))

it.each([
  ["#sec hooks.example/y", /^"hooks.example\/y" is not a target. Begin .* https:/],
  ["localhost:9000/hook", /Begin/],
  ["security", /slack:#channel/],
])("says what is wrong with %j", (line, advice) => expect(whyNoTarget(line)).toMatch(advice))
