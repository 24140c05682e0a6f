import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { gunzipSync, gzipSync } from "node:zlib"
import { ManifestSigner, signedText } from "@glacis/domain/surfaces/export/manifest"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { startApp } from "../../support/app.ts"
import { glacis } from "../../support/cli.ts"
import { scratchFolder } from "../../support/database.ts"
import { internalKey } from "../../support/internal.ts"
import { osvRecord } from "../../support/records.ts"
import { app, build, download, manifestFor, secret, sha256 } from "./world.ts"

const library = "library_intel.ndjson.gz"
const releases = [
  "npm evil 1.0.1",
  "npm exploited 1.0.0",
  "npm exploited 2.0.0",
  "npm other 1.0.0",
  "Go a.example/b 1.0.0",
]

let gapped
let files
let headers

const exported = async () => {
  await build()
  const manifest = await manifestFor(headers)
  const folder = { "manifest.json": JSON.stringify(manifest) }
  for (const { dataset } of manifest.datasets) folder[`${dataset}.ndjson.gz`] = (await download(dataset, headers)).bytes
  return folder
}

const removeRecord = async ({ environment }, id) =>
  expect((await glacis(["admin", "records", "remove", id], environment)).code).toBe(0)

const without = (name) => Object.fromEntries(Object.entries(files).filter(([file]) => file !== name))

/** The folder with a changed entry for library_intel. `isSigned` stands for an exporter that wrote it so. */
const withEntry = async (change, isSigned = true) => {
  const manifest = JSON.parse(files["manifest.json"])
  change(manifest.datasets.at(-1), manifest)
  if (isSigned) manifest.signature = (await app.run(ManifestSigner))(signedText(manifest.datasets))
  return { ...files, "manifest.json": JSON.stringify(manifest) }
}

const withLines = async (change, isSigned) => {
  const text = change(gunzipSync(files[library]).toString())
  const digests = { sha256: sha256(gzipSync(text)), sha256_uncompressed: sha256(text) }
  return {
    ...(await withEntry(({ snapshot }) => Object.assign(snapshot, digests), isSigned)),
    [library]: gzipSync(text),
  }
}

const withoutMalware = (text) => text.replace(/^.*"malware":true.*\n/m, "")
const errorsOf = (reports) => reports.flatMap(({ source, error }) => (error === null ? [] : `${source}: ${error}`))
const actionOf = async (release) => (await gapped.evaluate(gapped.admin, release))[0].action
const npmStatus = () => gapped.sourceStatus("osv-npm")

describe("an air-gapped instance", () => {
  beforeAll(async () => {
    gapped = await startApp(secret)
    headers = (await internalKey(app)).headers
    const folder = join(scratchFolder(), "new folder")
    const { code, stdout } = await glacis(["admin", "export", "build", "--to", folder], app.environment)
    expect([code, stdout]).toEqual([0, expect.stringMatching(/library_intel +library_intel-premium-000001/)])
    files = Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]))
  })
  afterAll(() => gapped.stop())

  it.each([
    ["no manifest", () => without("manifest.json"), "but not their manifest.json"],
    ["a manifest that is cut short", () => ({ ...files, "manifest.json": "{" }), "manifest.json is corrupt"],
    ["a missing snapshot", () => without("kev.ndjson.gz"), "kev-premium-000002 is in manifest.json, but not in"],
    ["a snapshot that is cut short", () => ({ ...files, [library]: files[library].subarray(0, -9) }), "does not match"],
    ["swapped snapshots", () => ({ ...files, [library]: files["kev.ndjson.gz"] }), "does not match the digest"],
    ["a dropped entry", () => withEntry((_, { datasets }) => datasets.pop()), "does not list library_intel"],
    ["a later schema", () => withEntry((_, all) => Object.assign(all, { schema_version: "2.0" })), "has schema 2.0"],
    ["a record dropped from both", () => withLines(withoutMalware, false), "not signed with this GLACIS_EXPORT_SECRET"],
    ["no signature", () => withEntry((_, all) => delete all.signature, false), "not signed with"],
  ])("loads nothing from a folder with %s", async (_, folder, cause) => {
    await expect(gapped.load(await folder())).rejects.toMatchObject({ detail: expect.stringContaining(cause) })
    expect(await gapped.sql("SELECT name FROM source")).toEqual([])
  })

  it.each([
    ["lacks a record", () => withLines(withoutMalware), "and its manifest says"],
    ["has a record that it cannot read", () => withLines((text) => text.replace('"osv":', '"later":')), "cannot read"],
    [
      "its exporter had loaded in part",
      () => withEntry((entry) => Object.assign(entry.source_freshness["osv-npm"], { synced_at: null })),
      "had not loaded it to its end",
    ],
  ])("leaves an ecosystem unchecked that %s", async (_, folder, cause) => {
    expect(errorsOf(await gapped.load(await folder()))).toEqual([expect.stringMatching(`^osv-npm: .*${cause}`)])
    expect((await gapped.evaluate(gapped.admin, "npm other 1.0.0"))[0].unchecked).toMatch(/not synced/)
  })

  it("is as stale as its export, whatever lies beside it", async () => {
    const synced_at = new Date(Date.now() - 30 * 86_400_000).toISOString()
    const old = await withEntry((entry) => Object.assign(entry.source_freshness["osv-npm"], { synced_at }))
    await gapped.load({ ...old, "osv/npm/own.json": JSON.stringify(osvRecord("MAL-own", "npm", "own")) })
    expect(await npmStatus()).toMatchObject({ state: "stale", last_success: synced_at })
    expect(await actionOf("npm own 1.0.0")).toBe("block")
  })

  it("follows what its exporter adds and removes, keeps its own records, and takes no older export", async () => {
    await app.load({ "osv/npm/new.json": JSON.stringify(osvRecord("MAL-new", "npm", "other")) })
    const later = await exported()
    expect(errorsOf(await gapped.load(later))).toEqual([])
    expect([await actionOf("npm other 1.0.0"), await actionOf("npm own 1.0.0")]).toEqual(["block", "block"])
    await removeRecord(gapped, "MAL-own")
    expect(errorsOf(await gapped.load(files))).toContainEqual(expect.stringMatching(/^osv-npm: .* is older than/))
    expect(await actionOf("npm other 1.0.0")).toBe("block")

    await removeRecord(app, "MAL-new")
    await app.load({ "osv/npm/new.json": JSON.stringify(osvRecord("MAL-newer", "npm", "another")) })
    files = await exported()
    await gapped.load(files)
    expect(await actionOf("npm other 1.0.0")).toBe("allow")
  })

  it("takes the files as HTTP clients save them, and reaches the same verdicts", async () => {
    const { code, stderr } = await glacis(
      [
        "sync",
        "--from",
        scratchFolder({
          ...without(library),
          "kev.ndjson.gz": gunzipSync(files["kev.ndjson.gz"]),
          "LIBRARY_INTEL-premium-000001.ndjson.gz": "an earlier download",
          "library_intel-premium-000003.ndjson": gunzipSync(files[library]),
          "manifest.json": `\ufeff${JSON.stringify(JSON.parse(files["manifest.json"]), null, 4).replaceAll("\n", "\r\n")}`,
        }),
      ],
      gapped.environment,
    )
    expect([code, stderr]).toEqual([0, "skipped LIBRARY_INTEL-premium-000001.ndjson.gz\n"])
    expect(await npmStatus()).toMatchObject({
      state: "ok",
      last_success: (await app.sourceStatus("osv-npm")).last_success,
    })
    const verdicts = async (instance) =>
      (await instance.evaluate(instance.admin, ...releases)).map(({ action, findings, mpi, unchecked }) => ({
        action,
        findings,
        mpi,
        unchecked,
      }))
    const expected = await verdicts(app)
    expect(expected.map(({ action }) => action)).toEqual(["block", "require_approval", "allow", "allow", "warn"])
    expect(await verdicts(gapped)).toEqual(expected)
  })

  it("has lost nothing: its own export has the same bytes", async () => {
    await build(gapped)
    const digests = ({ datasets }) => datasets.map(({ dataset, snapshot }) => [dataset, snapshot.sha256])
    const own = await manifestFor((await internalKey(gapped)).headers, gapped)
    expect(digests(own)).toEqual(digests(JSON.parse(files["manifest.json"])))
  })
})
