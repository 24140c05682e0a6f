import type { IndexPart, IndexRecord, IndexValues } from "@glacis/domain/policy/lookup-index/records"
import { packListing, unpackListing } from "../packages/packed-listing.ts"

/** A segment holds each record's JSON as it is given, but for a listing's. */
export const toStored = (part: string, [key, json]: IndexRecord): IndexRecord => [
  key,
  part === "listings" && json !== null ? packListing(JSON.parse(json)) : json,
]

/** The checksums show that the text is what was written, so its shape is not checked again. */
export const readers: { readonly [Part in IndexPart]: (text: string) => IndexValues[Part] } = {
  packages: JSON.parse,
  signals: JSON.parse,
  verdicts: JSON.parse,
  listings: unpackListing,
  tenants: JSON.parse,
}
