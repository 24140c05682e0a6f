import { findRelease } from "@glacis/domain/packages/registry/listing"
import fc from "fast-check"
import { expect, it } from "vitest"
import { packListing, unpackListing } from "./packed-listing.ts"

const text = fc.oneof(fc.constantFrom("1.0", "1.0.0", "1.0.0,", '\n["1.0",', "2"), fc.string({ unit: "binary" }))
const optional = { publishedAt: fc.nat(), license: text, hasInstallScript: fc.boolean(), deprecated: text }
const release = fc.record({ version: text, ...optional }, { requiredKeys: ["version"] })
const listing = fc.record({ releases: fc.array(release), tags: fc.record({ latest: text }) })

it("gives a listing back, and finds in it the release that the plain one has", () => {
  fc.assert(
    fc.property(fc.option(listing), text, (plain, version) => {
      const stored = { listing: plain, fetchedAt: 7 }
      const unpacked = unpackListing(packListing(stored))
      if (plain) expect(findRelease("PyPI", unpacked.listing, version)).toEqual(findRelease("PyPI", plain, version))
      expect(JSON.parse(JSON.stringify(unpacked))).toEqual(stored)
    }),
  )
})

it("does not find a release that a copy has dropped", () => {
  const { listing } = unpackListing(
    packListing({ listing: { releases: [{ version: "1.0.0" }], tags: {} }, fetchedAt: 0 }),
  )
  expect(findRelease("npm", { ...listing, releases: [] }, "1.0.0")).toBeUndefined()
})
