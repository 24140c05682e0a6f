import fc from "fast-check"
import { expect, it } from "vitest"
import { allowsAddress, allowsHosts, isDomainEntry, isIpEntry, splitEntries } from "./address-allowlist.ts"

it.each([
  ["10.0.0.1", "10.0.0.1", "10.0.0.2"],
  ["10.0.0.0/8", "::ffff:10.255.0.1", "11.0.0.0"],
  ["10.0.0.77/24", "10.0.0.1", "10.0.1.1"],
  ["10.1.*.*", "10.1.200.3", "10.10.0.1"],
  ["::ffff:10.0.0.1", "10.0.0.1", "::10:0:0:1"],
  ["::ffff:10.0.0.0/104", "10.9.9.9", "11.0.0.1"],
  ["2001:db8::/32", "2001:db8:0:0:0:0:0:1", "2001:db9::1"],
  ["::1", "0:0:0:0:0:0:0:1", "127.0.0.1"],
  ["0.0.0.0/0", "203.0.113.9", "2001:db8::1"],
  ["::/0", "2001:db8::1", "unknown"],
])("%s holds %s and not %s", (entry, inside, outside) => {
  expect([allowsAddress([entry], inside), allowsAddress([entry], outside)]).toEqual([true, false])
})

it("agrees with arithmetic on every IPv4 range, however the client's address is spelt", () => {
  const dotted = (value) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255).join(".")
  const word = fc.integer({ min: 0, max: 2 ** 32 - 1 })
  fc.assert(
    fc.property(word, fc.nat(32), fc.nat(31), fc.boolean(), (base, bits, flipped, mapped) => {
      const client = (mapped ? "::ffff:" : "") + dotted(base ^ (1 << (31 - flipped)))
      expect(allowsAddress([`${dotted(base)}/${bits}`], client)).toBe(flipped >= bits)
    }),
  )
})

it.each([
  "10.0.0.256",
  "010.0.0.1",
  "10.1",
  "10.0.0.o",
  "0x7f.0.0.1",
  "10.0.0.0/33",
  "10.*.0.1",
  "10.*",
  "*",
  "https://a.example",
])("takes %s for neither an address nor a domain", (entry) =>
  expect([isIpEntry(entry), isDomainEntry(entry)]).toEqual([false, false]),
)

it.each([
  ["corp.example", "CORP.example.", "evilcorp.example"],
  ["corp.example", "corp.example", "corpxexample"],
  ["*.corp.example", "a.b.corp.example", "corp.example"],
  ["*.corp.example", "a.corp.example", "a.corp.example.evil.example"],
  ["ci-*.corp.example", "ci-7.corp.example", "www.corp.example"],
])("%s fits %s and not %s", (pattern, inside, outside) => {
  expect(isDomainEntry(pattern)).toBe(true)
  expect([allowsHosts([pattern], [inside]), allowsHosts([pattern], [outside])]).toEqual([true, false])
})

it("reads a pasted list", () => {
  expect(splitEntries([" 10.0.0.1, ::1;\r\nCorp.Example ", "", "::1"])).toEqual(["10.0.0.1", "::1", "corp.example"])
})
