import fc from "fast-check"
import { expect, it } from "vitest"
import { webAddress } from "./download-address.ts"

const of = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => parts.join(""))

const address = fc
  .tuple(
    fc.constantFrom("https://", "https://", "http://", "HTTPS://", "git://"),
    of("npm", "npm", ".example", ".example", "-", ".", "A", "1", ".0x1", "xn--a", ":443", ":8", "u@"),
    of("/a", "/a", "/@s", "/-", "/a-1.0+b.tgz", "/.", "/..", "/", ".", "%2e", "\\", "?q", "#h", " ", "é", "\n"),
  )
  .map((parts) => parts.join(""))

it("reads the origin and path of any web address as URL does", () => {
  const parts = (url) => url && [url.origin, url.pathname]
  const isSame = (text) => {
    const url = URL.parse(text)
    expect(parts(webAddress(text))).toEqual(parts(url?.protocol.startsWith("http") ? url : undefined))
  }
  fc.assert(fc.property(address, isSame), { numRuns: 5000 })
})
