import { type LookupIndex, openIndex } from "@glacis/adapters-index/files/open-index"
import { writeIndex } from "@glacis/adapters-index/files/write-index"
import { journalActs } from "@glacis/adapters-index/firewall/journalled-acts"
import { IndexUnreadable, lookupsOver, reading } from "@glacis/adapters-index/policy/lookups"
import { ActJournal } from "@glacis/domain/firewall/act-journal"
import { fetchFacts } from "@glacis/domain/firewall/await-facts"
import { evaluateForDevice, lookForDevice } from "@glacis/domain/firewall/endpoint/agent"
import { registriesUnder } from "@glacis/domain/firewall/endpoint/copy/registries"
import type { CopyStamp } from "@glacis/domain/firewall/endpoint/copy/renew-copy"
import { callerUnder, coverageIn } from "@glacis/domain/firewall/endpoint/copy/terms"
import { admitDownload } from "@glacis/domain/firewall/proxy/admit-download"
import { auditReleases } from "@glacis/domain/firewall/proxy/audit-releases"
import { screenListing } from "@glacis/domain/firewall/proxy/screen-listing"
import { evaluateProject } from "@glacis/domain/firewall/verdicts/evaluate-project"
import { fixedFlags } from "@glacis/domain/kernel/access/fixed-flags"
import { invoke } from "@glacis/domain/kernel/access/gate"
import { decodeInput } from "@glacis/domain/kernel/access/input"
import { decodeReply, type InputSchema, type OutputSchema, type UseCase } from "@glacis/domain/kernel/access/use-case"
import { unmetered } from "@glacis/domain/kernel/metering/unmetered"
import { PublicUrl } from "@glacis/domain/kernel/public-url"
import { ListingStore, Registries, type StoredListing } from "@glacis/domain/packages/registry/registry"
import { registryFactsLayer } from "@glacis/domain/packages/registry/registry-facts"
import { type IndexRecord, listingKey } from "@glacis/domain/policy/lookup-index/records"
import { CoverageLookup } from "@glacis/domain/sync/coverage-lookup"
import { Context, Effect, Layer, RcRef, Stream } from "effect"
import { ServerDown } from "../../backend/backend.ts"
import type { Settings } from "../../settings/settings.ts"
import { databaseOnly } from "../../wiring/index-ports.ts"
import { proxyForAnyTool } from "../local-proxy.ts"
import { type DeviceFolders, discardDamaged, sha256 } from "./kept-copy.ts"

/**
 * The server's listings are not in the copy, since their names tell what other tenants use. What the device fetches
 * itself joins the copy when the scope closes, unless another process is writing: that costs only another fetch.
 */
const ownListings = Effect.fnUntraced(function* (index: LookupIndex, folder: string) {
  const fetched = new Map<string, StoredListing>()
  const records = Stream.suspend(() => Stream.fromIterable(fetched)).pipe(
    Stream.map(([key, stored]): IndexRecord => [key, JSON.stringify(stored)]),
  )
  const keep = writeIndex(folder, (former) =>
    Effect.succeed(
      former && { head: former.head, stamp: former.stamp, parts: { listings: { mode: "amend", records } } },
    ),
  )
  yield* Effect.addFinalizer(() => (fetched.size === 0 ? Effect.void : Effect.ignore(keep)))
  return ListingStore.of({
    find: (keys) => reading(() => keys.map(listingKey).map((key) => fetched.get(key) ?? index.get("listings", key))),
    save: (key, stored) => Effect.sync(() => void fetched.set(listingKey(key), stored)),
  })
})

const noCopy = "This device has no copy of the server's data to judge by: `glacis system refresh` downloads one"

const openPorts = Effect.fnUntraced(function* (settings: Settings, folders: DeviceFolders, serverUrl: string) {
  const index = yield* Effect.acquireRelease(
    Effect.sync(() => openIndex<CopyStamp>(folders.index)),
    (opened) => Effect.sync(() => opened?.close()),
  )
  if (index === undefined) return yield* new ServerDown({ detail: noCopy })
  const { terms, data } = index.stamp
  const { services } = (yield* proxyForAnyTool(settings, [])).main
  const own = Context.mergeAll(services, lookupsOver(index, undefined), databaseOnly).pipe(
    Context.add(CoverageLookup, { coverage: Effect.succeed(coverageIn(data)) }),
    Context.add(Registries, registriesUnder(terms, Context.get(services, Registries), sha256)),
    Context.add(ListingStore, yield* ownListings(index, folders.index)),
    Context.add(ActJournal, (acts) => journalActs(folders.journal, acts)),
    Context.add(PublicUrl, serverUrl),
  )
  // Only the server can count calls against the seats.
  const flags = fixedFlags("recommended", { enable_scf_seat_licensing: false })
  const ports = yield* Layer.build(
    Layer.provideMerge(Layer.fresh(registryFactsLayer), Layer.mergeAll(Layer.succeedContext(own), flags, unmetered)),
  )
  return { ports, caller: callerUnder(terms) }
})

type CopyPorts = Effect.Success<ReturnType<typeof openPorts>>["ports"] extends Context.Context<infer R> ? R : never
type Served = UseCase<InputSchema, OutputSchema, CopyPorts>

/** The server's own use cases. The type checker holds each to the ports that a copy has. */
export const servedByCopy = (useCase: { readonly name: string }): Served | undefined => {
  const all: ReadonlyArray<Served> = [
    evaluateProject,
    evaluateForDevice,
    lookForDevice,
    fetchFacts,
    screenListing,
    admitDownload,
    auditReleases,
  ]
  return all.find(({ name }) => name === useCase.name)
}

/** Runs use cases on the device's copy, which is opened when it is needed. It fails as `ServerDown` without one. */
export const openStandIn = Effect.fnUntraced(function* (settings: Settings, folders: DeviceFolders, serverUrl: string) {
  const opened = yield* RcRef.make({ acquire: openPorts(settings, folders, serverUrl), idleTimeToLive: "1 minute" })
  /** The next call opens the copy as it is by then. */
  const reopen = RcRef.invalidate(opened)
  const damaged = new ServerDown({ detail: `This device's copy was damaged. ${noCopy}` })

  const call = Effect.fnUntraced(
    function* <Output extends OutputSchema>(
      served: Served,
      asked: Pick<UseCase<InputSchema, Output>, "output" | "isReply">,
      input: object,
    ) {
      const { ports, caller } = yield* RcRef.get(opened)
      const invocation = { identify: Effect.succeed(caller), input: decodeInput(served.input, input) }
      const reply = yield* Effect.provideContext(invoke(served, invocation), ports)
      return yield* Effect.orDie(decodeReply(asked, reply))
    },
    Effect.scoped,
    Effect.catchIf(
      (error) => error instanceof IndexUnreadable,
      () => discardDamaged(folders).pipe(Effect.andThen(reopen), Effect.andThen(Effect.fail(damaged))),
    ),
  )
  return { call, reopen }
})
