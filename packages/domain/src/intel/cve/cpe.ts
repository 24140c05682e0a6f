import type { Product } from "./cve.ts"

/** The vendor and product of a CPE 2.3 name. A colon inside either is escaped, so a plain split is wrong. */
export const productOfCpe = (cpe: string): Product | undefined => {
  const [, vendor, product] = /^cpe:2\.3:[aho*]:((?:\\.|[^\\:])+):((?:\\.|[^\\:])+)/i.exec(cpe) ?? []
  if (vendor === undefined || product === undefined) return undefined
  return { vendor: productWord(vendor.replace(/\\(.)/g, "$1")), product: productWord(product.replace(/\\(.)/g, "$1")) }
}

const legalForm = /(?:,?_(?:corporation|corp|inc|incorporated|llc|ltd|limited|co|gmbh|ag|software_foundation)\.?)+$/

const cpeVendors: ReadonlyMap<string, string> = new Map([
  ["red_hat", "redhat"],
  ["palo_alto_networks", "paloaltonetworks"],
  ["d-link", "dlink"],
])

/** A CNA's "Oracle Corporation" and "Oracle WebLogic Server" as NVD would name them: `oracle` and `weblogic_server`. */
export const inCpeSpelling = (named: Product): Product => {
  const vendor = named.vendor.replace(legalForm, "")
  const product = named.product.replace(/_\([^()]*\)$/, "")
  if (vendor === "linux" && product === "linux") return { vendor, product: "linux_kernel" }
  const own = product.startsWith(`${vendor}_`) ? product.slice(vendor.length + 1) : product
  // The vendor's prefix stays when no word follows it: "Ubuntu 24.04" is not a product called 24.04.
  return { vendor: cpeVendors.get(vendor) ?? vendor, product: /^[a-z]/.test(own) ? own : product }
}

/** Spells a vendor or product as CPE does, so that a CNA's "Google Chrome" meets NVD's `google_chrome`. */
export const productWord = (name: string): string => name.trim().toLowerCase().replace(/\s+/g, "_").slice(0, 200)
