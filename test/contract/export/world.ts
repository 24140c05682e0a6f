import { createHash } from "node:crypto"
import { once } from "node:events"
import { get } from "node:http"
import { possibleBuilds } from "@glacis/domain/surfaces/export/build"
import { derive } from "@glacis/domain/sync/derivation"
import { Effect } from "effect"
import { afterAll, beforeAll } from "vitest"
import { startApp } from "../../support/app.ts"
import { exploitationFeeds } from "../../support/exploitation.ts"
import { standardFeeds } from "../../support/records.ts"

export let app

export const secret = { GLACIS_EXPORT_SECRET: "a secret that both instances share" }

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex")

const listedCve = (cveId) =>
  JSON.stringify({
    cveMetadata: { cveId, state: "PUBLISHED", datePublished: "2024-05-01T00:00:00Z" },
    containers: {
      cna: {
        descriptions: [{ lang: "en", value: 'A "flaw"\non two lines\u2028[sic]' }],
        affected: [{ vendor: "Acme", product: "Gadget", versions: [{ version: "1", status: "affected" }] }],
        credits: [{ value: "Found with Big Sleep", type: "finder" }],
        metrics: [{ other: { type: "ssvc", content: { options: [{ "Technical Impact": "total" }] } } }],
      },
    },
  })

export const allFeeds = async () => ({
  ...(await standardFeeds()),
  ...(await exploitationFeeds()),
  "cvelist/CVE-2024-0002.json": listedCve("CVE-2024-0002"),
  "cvelist/CVE-2024-0777.json": listedCve("CVE-2024-0777"),
})

/** Gives the names of the builds that ran. */
export const build = async (instance = app) => {
  const outcomes = await instance.run(
    Effect.flatMap(
      possibleBuilds,
      Effect.forEach((due) => derive(due)),
    ),
  )
  return outcomes.flatMap(({ source, error }) => error ?? source?.replace("derived:export-", "") ?? [])
}

export const manifestFor = (headers, instance = app) =>
  instance.succeed("GET", "/internal/v1/export/manifest", { headers })

/** The reply, with its body still unread. `fetch` would unpack it. */
export const open = async (dataset, headers, instance = app) =>
  (await once(get(`${instance.url}/internal/v1/export/${dataset}/snapshot`, { headers, agent: false }), "response"))[0]

export const download = async (...call) => {
  const response = await open(...call)
  return { status: response.statusCode, headers: response.headers, bytes: Buffer.concat(await response.toArray()) }
}

beforeAll(async () => {
  app = await startApp({ ...secret, GLACIS_RATE_LIMIT_MULTIPLIER: "100" })
})
afterAll(() => app.stop())
