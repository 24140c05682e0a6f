import { ifKnown, saturating, type Weighed, weigh, yesOrNo } from "./weigh.ts"
import { weights } from "./weights.ts"

/** Counts of CVEs, not shares: a share would improve with every mild CVE. What is undefined is not known. */
interface TrackRecord {
  readonly cves?: number | undefined
  readonly critical?: number | undefined
  readonly exploited?: number | undefined
  readonly ransomware?: number | undefined
}

export interface ProductRecord extends TrackRecord {
  readonly withExploit?: number | undefined
  readonly highestEpss?: number | undefined
  readonly endOfLife?: boolean | undefined
}

export interface VendorRecord extends TrackRecord {
  readonly medianDaysToFix?: number | undefined
  readonly endOfLifeProducts?: number | undefined
}

/** A product's health: higher is healthier. The components are the risks that lower it. */
export const psPhs = (product: ProductRecord): Weighed<keyof typeof weights.psPhs> | null => {
  const risk = weigh(weights.psPhs, {
    exploited: saturating(product.exploited, 10),
    critical: saturating(product.critical, 50),
    endOfLife: yesOrNo(product.endOfLife),
    ransomware: saturating(product.ransomware, 5),
    exploits: saturating(product.withExploit, 50),
    epss: ifKnown(product.highestEpss, (epss) => epss),
    volume: saturating(product.cves, 1000),
  })
  return risk && { ...risk, score: Math.round((100 - risk.score) * 10) / 10 }
}

/** A vendor's risk: higher is riskier. */
export const psPvs = (vendor: VendorRecord): Weighed<keyof typeof weights.psPvs> | null =>
  weigh(weights.psPvs, {
    exploited: saturating(vendor.exploited, 100),
    ransomware: saturating(vendor.ransomware, 25),
    critical: saturating(vendor.critical, 500),
    timeToFix: ifKnown(vendor.medianDaysToFix, (days) => days / 180),
    endOfLife: saturating(vendor.endOfLifeProducts, 20),
    volume: saturating(vendor.cves, 10_000),
  })
