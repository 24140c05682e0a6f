import type { Feed, Upstream } from "./feed.ts"

/** What tells where a feed is fetched from, and how often. */
export type FeedAddress = Pick<Feed, "name" | "settingsName" | "defaultUrl" | "every" | "termsUnconfirmed">

/** Naming a mirror turns a feed on, too. */
const whyTurnedOff = (feed: FeedAddress, prefix: string, { isMirror, setting }: Upstream): string | undefined => {
  if (setting("ENABLED") === "false") return `${prefix}_ENABLED is false`
  if (!feed.termsUnconfirmed || isMirror || setting("ENABLED") === "true") return undefined
  return `its terms are unconfirmed; once you have checked them, set ${prefix}_ENABLED=true`
}

/** A feed's upstream under the `GLACIS_FEED_*` variables, and why it may not be contacted, if it may not. */
export const accessTo = (
  feed: FeedAddress,
  settings: ReadonlyMap<string, string>,
  mayContact: (url: string) => boolean,
) => {
  const prefix = `GLACIS_FEED_${(feed.settingsName ?? feed.name).toUpperCase().replaceAll("-", "_")}`
  const mirror = settings.get(`${prefix}_URL`)
  const upstream: Upstream = {
    url: mirror ?? feed.defaultUrl,
    isMirror: mirror !== undefined,
    setting: (suffix) => settings.get(`${prefix}_${suffix}`),
  }
  const turnedOff = whyTurnedOff(feed, prefix, upstream)
  const offline = mayContact(upstream.url) ? undefined : `GLACIS_OFFLINE is set, and ${prefix}_URL names no mirror`
  return { prefix, upstream, turnedOff, barred: turnedOff ?? offline }
}
