import type { Filtered } from "@glacis/domain/firewall/proxy/apply-verdicts"
import type { ListingView } from "@glacis/domain/firewall/proxy/package-index"
import { withoutWayOut } from "@glacis/domain/firewall/proxy/wording"
import { type HttpServerRequest, HttpServerResponse } from "effect/http"
import { cachingWith, oneLine, refusal } from "./replies.ts"

/** Yarn 1 and pnpm drop the text of some refusals. These replies put it where each of them does print it. */

type Request = HttpServerRequest.HttpServerRequest

/** npm takes over the user agent of a tool whose script starts it, but keeps its own headers. */
const agentOf = ({ headers }: Request): string => (headers["pacote-version"] ? "" : (headers["user-agent"] ?? ""))

const isYarn1 = (request: Request): boolean => agentOf(request).startsWith("yarn/1.")

const pnpmMajor = (request: Request): number => Number(/^pnpm\/(\d+)\./.exec(agentOf(request))?.[1] ?? 0)

/** Of a dependency's refused listing, Yarn 1 and pnpm 12 print no text. They do print the name of an empty one. */
export const refuseListing = (request: Request, reason: string) =>
  isYarn1(request) || pnpmMajor(request) >= 12
    ? HttpServerResponse.jsonUnsafe(
        { name: oneLine(reason), "dist-tags": {}, versions: {} },
        { headers: cachingWith(reason) },
      )
    : refusal(403, "package_refused", reason)

/**
 * Of a download, Yarn 1 prints the status alone, or a redirect that leads nowhere. It would escape plain spaces there,
 * so they are no-break ones, with which a command could not be pasted.
 */
export const refuseDownload = (request: Request, reason: string) => {
  if (!isYarn1(request)) return refusal(403, "package_refused", reason)
  const nowhere = `refused:/ 403 ${oneLine(withoutWayOut(reason))}`.replaceAll(" ", "\u00a0")
  return HttpServerResponse.redirect(nowhere, { headers: cachingWith(reason) })
}

const mostRestricted = 3

/** npm has a field for versions that a policy forbids. It prints that field's message to whoever names one. */
const withRestrictions = (view: ListingView, { index, unannounced, explain }: Filtered): ListingView => {
  if (unannounced.length === 0) return view
  const versions = unannounced.map(({ version }) => version)
  const tags = Object.entries(index.tags).filter(([tag, version]) => tag !== "latest" && versions.includes(version))
  const message = unannounced.slice(0, mostRestricted).map(explain).map(oneLine).join("\n")
  return { ...view, tags: { ...view.tags, ...Object.fromEntries(tags) }, restricted: { versions, message } }
}

/** When no version fits, pnpm prints the listing's tags, and Yarn 1 the name in an abbreviated listing. */
export const withReasons = (request: Request, view: ListingView, filtered: Filtered): ListingView => {
  const { index, withheld, explainAll } = filtered
  if (withheld.size === 0 || (view.format !== "abbreviated" && view.format !== "packument")) return view
  if (request.headers["pacote-version"]) return withRestrictions(view, filtered)
  if (isYarn1(request) && view.format === "abbreviated") return { ...view, remark: explainAll().map(oneLine).join(" ") }
  if (pnpmMajor(request) === 0) return view
  const allowed = view.tags.latest ?? index.files.findLast(({ file }) => !withheld.has(file))?.version
  if (allowed === undefined) return view
  const remarks = explainAll().map((reason) => [`${oneLine(reason)} - allowed`, allowed])
  return { ...view, tags: { ...view.tags, ...Object.fromEntries(remarks) } }
}
