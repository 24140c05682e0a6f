import type { Located, PackageIndex, Rendered } from "@glacis/domain/firewall/proxy/package-index"
import { maxReleaseFiles } from "@glacis/domain/firewall/proxy/verdicts"
import { BadUpstream, NotFound } from "@glacis/domain/kernel/errors"
import { plural } from "@glacis/domain/kernel/text"
import { Effect } from "effect"
import { LRUCache } from "lru-cache"
import { describeUrl } from "../../web/web.ts"
import { jobRunner } from "./job-runner.ts"
import type { Document, Job } from "./jobs.ts"

const renderedBytes = 128 * 2 ** 20

export const indexFiles = (all: ReadonlyArray<Located>): Pick<PackageIndex, "files" | "locate"> => {
  const byName = new Map(all.map((located) => [located.releaseFile.file, located]))
  return {
    files: all.map(({ releaseFile }) => releaseFile),
    // A lockfile may call a tarball by the name that it has upstream.
    locate: (file) => byName.get(file) ?? all.find(({ url }) => url.endsWith(`/${file}`)),
  }
}

export interface Reading {
  readonly index: PackageIndex
  /** The size of the rows that the index renders from. It does not hold the document. */
  readonly heldBytes: number
}

/** Turns documents into indexes. Rendered listings are cached by view, so callers whose policies agree share them. */
export const indexReader = Effect.gen(function* () {
  const perform = yield* jobRunner
  const bodies = new LRUCache<string, Rendered>({
    maxSize: renderedBytes,
    sizeCalculation: ({ bytes }, key) => bytes.length + key.length,
  })
  const run = (job: Job) =>
    Effect.filterOrFail(
      perform(job),
      ({ failure }) => failure === undefined,
      ({ failure }) => new BadUpstream({ detail: `${describeUrl(job.document.url)} ${failure}` }),
    )
  let documents = 0

  return Effect.fnUntraced(function* (document: Document): Effect.fn.Return<Reading, BadUpstream | NotFound> {
    const { digest, rows } = yield* run({ document })
    if (!digest || !rows) return yield* new NotFound({ detail: `The upstream has no release of ${document.name}` })
    const { files, listing, needs = [], pins } = digest
    if (files.length > maxReleaseFiles) {
      return yield* new BadUpstream({ detail: `${document.name} has over ${plural(maxReleaseFiles, "file")}` })
    }
    const revision = String(documents++)
    const index: PackageIndex = {
      ...indexFiles(files),
      revision,
      listing,
      tags: listing.tags,
      needs,
      hasPins: [...(pins?.values() ?? [])].some(({ length }) => length > 0),
      pinsOf: (version) => pins?.get(version) ?? [],
      render: Effect.fnUntraced(function* (view, encoding) {
        const key = JSON.stringify([revision, encoding, view])
        const rendered = bodies.get(key) ?? (yield* run({ document: rows, view, gzip: encoding === "gzip" })).rendered
        bodies.set(key, rendered)
        return rendered
      }),
    }
    return { index, heldBytes: rows.bytes.length }
  })
})
