import { readdirSync } from "node:fs"
import { afterAll, beforeAll, expect, it } from "vitest"
import { startApp } from "../support/app.ts"
import { glacis } from "../support/cli.ts"
import { corpus } from "../support/corpus.ts"
import { scratchFolder } from "../support/database.ts"

const unread = (...files) => files.map((file) => `unread_dependencies ${file}`)

/**
 * Each folder's expected.txt, as what a scan of it reports: `judged` has every result with its findings, and `listed`
 * everything that was not checked, with its gap. `code` is the exit code, and `strictCode` that with `--fail-on unchecked`.
 */
const expected = {
  "foreign-file-stops-folder": {
    judged: ["django@3.2"],
    listed: ["no gap parts-list/docs/bom.json", "no gap prose/docs/system-requirements.txt"],
    code: 0,
    strictCode: 0,
  },
  "gem-platform-in-sbom": { judged: ["quillxml@1.19.3"], listed: [], code: 0 },
  "go-line-as-toolchain": { judged: [], listed: ["no_toolchain stdlib"], code: 0 },
  "go-lower-case-purl": {
    judged: ["example.com/marlow/vault@v1.2.1 TEST-2026-0009", "example.com/marlow/vault@v1.2.3 TEST-2026-0009"],
    listed: [],
    code: 0,
  },
  "go-std-purl": { judged: ["stdlib@1.24.4 TEST-2026-0007"], listed: [], code: 0 },
  "go-unknown-directive": {
    judged: [],
    listed: ["no_toolchain stdlib", "unreadable_entry requires example.com/Marlow/Vault v1.2.0"],
    code: 3,
  },
  "requirements-odd-pins": {
    judged: ["tern-wheel@0.45.1 TEST-2026-0016"],
    listed: ["no_exact_version quillfeed"],
    code: 3,
  },
  "resolved-names-another-package": {
    judged: ["gridmap@0.3.5 MAL-2026-90001"],
    listed: [],
    code: 1,
    says: "calls it tern-pad@1.0.0",
  },
  "sbom-range-or-placeholder": {
    judged: [],
    listed: ["hijacked-ui", "hijacked-ui", "marlow", "org.marlow:core", "org.marlow:core", "quillfeed"].map(
      (name) => `no_exact_version ${name}`,
    ),
    code: 3,
  },
  "sbom-root-dropped": { judged: ["marlow@1.0.0 TEST-2026-0001"], listed: [], code: 0 },
  "unread-format-passed-over": {
    judged: [
      "Newtonsoft.Json@9.0.1",
      "django@3.2",
      "http@0.13.0",
      "lodash@4.17.20",
      "org.apache.logging.log4j:log4j-core@2.14.1",
      "six@1.16.0",
    ],
    // These feeds have nothing for Dart, which is a gap of the whole report and not of one file.
    listed: [
      "no gap http",
      ...unread("gr/gradle/dependency-locks/runtimeClasspath.lockfile", "org.apache.logging.log4j:log4j-core:2.14.1"),
    ],
    code: 3,
    strictCode: 1,
  },
  "yarn-resolution-phantom": { judged: ["@tern/gridmap@0.3.5"], listed: [], code: 0 },
  "yarn-workspaces-called-cut-short": {
    judged: [],
    listed: [
      "no gap @marlow/core",
      "no gap @marlow/types",
      "no gap @marlow/utils",
      "not_from_registry marlow-plugin-charts",
    ],
    code: 0,
  },
}

let app

const scan = (folder, ...flags) =>
  glacis(
    ["scan", "--allow-stale", ...flags],
    { ...app.environment, HOME: scratchFolder() },
    { cwd: corpus("faults", folder) },
  )

beforeAll(async () => {
  app = await startApp({}, { GLACIS_OFFLINE: "true", GLACIS_DATA_DIR: scratchFolder() })
  await app.loadFolder(corpus("faults", "_feeds"))
})
afterAll(() => app.stop())

it.each(readdirSync(corpus("faults")).filter((folder) => folder !== "_feeds"))(
  "%s gives its expected.txt",
  async (folder) => {
    const { judged, listed, code, strictCode, says } = expected[folder]
    const run = await scan(folder, "--json")
    const { results, unchecked, gaps } = run.json()
    const labelOf = ({ name, file, reason }) =>
      `${gaps.find((gap) => gap.file === file && gap.reason === reason)?.code ?? "no gap"} ${name}`
    expect({
      judged: results
        .map((one) => [`${one.package}@${one.version}`, ...one.findings.map(({ id }) => id)].join(" "))
        .sort(),
      listed: unchecked.map(labelOf).sort(),
      code: run.code,
    }).toEqual({ judged, listed, code })
    if (strictCode !== undefined) expect((await scan(folder, "--fail-on", "unchecked")).code).toBe(strictCode)
    if (says !== undefined) expect((await scan(folder)).stdout).toContain(says)
  },
)
