import { basename, dirname } from "node:path"
import { AdvisoryStore } from "@glacis/domain/packages/advisories/advisory-store"
import { Ecosystem, findEcosystem } from "@glacis/domain/packages/ecosystem"
import { lacksFeed } from "@glacis/domain/packages/misnamed-ecosystem"
import { FeedFailed, type SyncRun } from "@glacis/domain/sync/source"
import { Effect } from "effect"
import { below, type Feed } from "../sync/feed.ts"
import { noRecords } from "../sync/ingest.ts"
import { osvAddress } from "../sync/verdict-feeds.ts"
import { documentsIn, importAdvisories } from "./osv-import.ts"
import { pullEcosystem } from "./osv-pull.ts"
import { unknownOriginsKey } from "./osv-removal.ts"

const folderEcosystem = (path: string): Ecosystem | undefined =>
  path.includes("/") ? findEcosystem(path.slice(0, path.indexOf("/"))) : undefined

/** A copy of OSV's whole bucket also has the archives of ecosystems that Glacis does not match. */
const isForeignExport = (path: string): boolean => basename(path) === "all.zip" && lacksFeed(dirname(path))

const exportWords = new RegExp(`${Ecosystem.literals.join("|")}|all|osv|export|latest|copy|[^a-z]`, "gi")

/**
 * Nothing inside an archive says that it is a whole ecosystem, so its name must: `all.zip` as OSV has it, or as people
 * save it, such as `npm.zip` or `all (1).zip`. Any other file holds single records.
 */
const isExport = (path: string): boolean =>
  /\.zip$/i.test(path) && basename(path).slice(0, -".zip".length).replace(exportWords, "") === ""

const load = Effect.fnUntraced(function* (run: SyncRun, file: string, path: string, ecosystem: Ecosystem) {
  const advisoryStore = yield* AdvisoryStore
  const isInOwnFolder = folderEcosystem(path) === ecosystem
  // One ecosystem's archive also names a few packages of other ecosystems, but adds no coverage for those.
  let isOfEcosystem = isInOwnFolder
  const unclaimed: Array<string> = []
  const mayAdopt = !isExport(path) && run.cursor.has(unknownOriginsKey)
  const { count, dataDate } = yield* importAdvisories(run, documentsIn(run, file), {
    carriedBy: isInOwnFolder ? ecosystem : undefined,
    origin: isExport(path) ? "upstream" : "operator",
    keep: ({ id, ecosystems }) => {
      if (mayAdopt) unclaimed.push(id)
      isOfEcosystem ||= ecosystems.join() === ecosystem
      return isInOwnFolder || ecosystems.includes(ecosystem) || ecosystems.length === 0
    },
  })
  if (unclaimed.length > 0) yield* advisoryStore.adopt(unclaimed)
  if (isInOwnFolder && count === 0 && /\.zip$/i.test(file)) return yield* noRecords(file)
  if (!isOfEcosystem || !isExport(path)) return
  if (dataDate !== undefined) return run.complete(dataDate)
  return yield* new FeedFailed({ detail: `every record of ${path} is dated in the future; check this machine's clock` })
})

export const osvFeeds: ReadonlyArray<Feed> = Ecosystem.literals.map((ecosystem) => ({
  ...osvAddress(ecosystem),
  folder: "osv",
  title: `OSV advisories for ${ecosystem}`,
  licence: "Each database's own, mostly CC-BY-4.0 or Apache-2.0",
  pull: (run, { url }) => pullEcosystem(run, below(url, ecosystem), ecosystem),
  recognises: (path) =>
    /\.(zip|json)$/i.test(path) && !isForeignExport(path) && (folderEcosystem(path) ?? ecosystem) === ecosystem,
  load: (run, file, path) => load(run, file, path, ecosystem),
  count: AdvisoryStore.use((store) => store.count(ecosystem)),
}))
