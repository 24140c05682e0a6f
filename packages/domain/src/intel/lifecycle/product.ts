import { type Array as Arrays, Schema } from "effect"
import { addDays } from "../../kernel/days.ts"

/** A line of versions that is supported as one, such as Node.js 20. Dates are days. */
export interface ReleaseCycle {
  readonly name: string
  readonly label: string
  readonly releasedOn: string | null
  readonly lts: boolean
  readonly activeSupportEndsOn: string | null
  /** When security fixes end. */
  readonly endsOn: string | null
  /** It had ended when the feed was built, perhaps on no known day. */
  readonly ended: boolean
  readonly extendedSupportEndsOn: string | null
  readonly latest: string | null
}

export interface EolProduct {
  readonly slug: string
  readonly label: string
  readonly category: string
  readonly aliases: ReadonlyArray<string>
  readonly tags: ReadonlyArray<string>
  /** CPE 2.3 names. */
  readonly cpes: ReadonlyArray<string>
  readonly purls: ReadonlyArray<string>
  readonly link: string | null
  /** Newest first. */
  readonly releases: Arrays.NonEmptyReadonlyArray<ReleaseCycle>
}

/** Best first. */
export const SupportStatus = Schema.Literals(["active", "approaching_eol", "eol"])
export type SupportStatus = typeof SupportStatus.Type

export const approachingDays = 180

export const hasEnded = ({ ended, endsOn }: ReleaseCycle, today: string): boolean =>
  ended || (endsOn !== null && endsOn <= today)

export const releaseStatus = (release: ReleaseCycle, today: string): SupportStatus => {
  if (hasEnded(release, today)) return "eol"
  return release.endsOn !== null && release.endsOn <= addDays(today, approachingDays) ? "approaching_eol" : "active"
}

/** A product has the support status of its best supported release. */
export const productStatus = ({ releases }: EolProduct, today: string): SupportStatus =>
  SupportStatus.literals.find((status) => releases.some((release) => releaseStatus(release, today) === status)) ?? "eol"

export const supportedReleases = ({ releases }: EolProduct, today: string): ReadonlyArray<ReleaseCycle> =>
  releases.filter((release) => !hasEnded(release, today) && (release.releasedOn ?? "") <= today)

/** The newest long-term release that is not about to end, or else the newest of the best supported. */
export const recommendedRelease = (product: EolProduct, today: string): ReleaseCycle | undefined => {
  const supported = supportedReleases(product, today)
  const lasting = supported.filter((release) => releaseStatus(release, today) === "active")
  return lasting.find(({ lts }) => lts) ?? lasting[0] ?? supported[0]
}
