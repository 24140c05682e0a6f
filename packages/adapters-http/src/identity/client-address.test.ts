import { networkOf } from "@glacis/domain/kernel/access/caller"
import { expect, it } from "vitest"
import { clientAddress } from "./client-address.ts"

it.each([
  ["ignores the header without a trusted proxy", "203.0.113.7", 0, "192.0.2.1"],
  ["takes what the one proxy appended", "198.51.100.9, 203.0.113.7", 1, "203.0.113.7"],
  ["steps over an inner proxy", "198.51.100.9, 203.0.113.7,192.0.2.2", 2, "203.0.113.7"],
  ["trusts nothing of a header that skipped a proxy", "203.0.113.7", 2, "192.0.2.1"],
  ["trusts nothing that is no address", "unknown", 1, "192.0.2.1"],
  ["drops a port", "203.0.113.7:5123", 1, "203.0.113.7"],
  ["drops brackets", "[2001:DB8::1]:443", 1, "2001:db8:0:0:0:0:0:1"],
])("%s", (_, header, hops, expected) => {
  expect(clientAddress("::ffff:192.0.2.1", header, hops)).toBe(expected)
})

it("counts the addresses of one IPv6 subscriber together", () => {
  const networks = ["2001:db8::1", "2001:db8::ffff:2", "2001:db8:0:1::1"].map((address) =>
    networkOf(clientAddress(address, undefined, 0)),
  )
  expect(networks).toEqual(["2001:db8:0:0", "2001:db8:0:0", "2001:db8:0:1"])
})
