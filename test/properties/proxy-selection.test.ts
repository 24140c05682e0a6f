import { select } from "@glacis/domain/firewall/proxy/select"
import fc from "fast-check"
import { lte, prerelease, rsort } from "semver"
import { expect, it } from "vitest"

const version = fc
  .tuple(fc.nat(2), fc.nat(11), fc.constantFrom("", "", "-rc.1", "+a-b"))
  .map(([major, minor, suffix]) => `${major}.${minor}.0${suffix}`)

const release = fc.record({ version, refused: fc.boolean() })
const releases = fc.uniqueArray(release, { minLength: 1, selector: (item) => item.version.split("+")[0] })

it("no tag names a refused version, and `latest` moves to the highest allowed stable one not above it", () => {
  fc.assert(
    fc.property(releases, (all) => {
      const offers = all.map((item) => ({ ...item, file: `${item.version}.tgz` }))
      const [first, last] = [offers[0], offers.at(-1)]
      const refusals = offers.filter(({ refused }) => refused)
      const { tags, withheld } = select("npm", offers, { latest: first.version, next: last.version }, refusals)

      const stable = rsort(all.flatMap((item) => (item.refused || prerelease(item.version) ? [] : [item.version])))
      const fallback = stable.find((candidate) => lte(candidate, first.version)) ?? stable.at(-1)
      expect(tags).toEqual({
        latest: first.refused ? fallback : first.version,
        next: last.refused ? undefined : last.version,
      })
      expect([...withheld.values()]).toEqual(refusals)
    }),
  )
})
