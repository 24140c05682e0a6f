import { toCycloneDx } from "@glacis/adapters-formats/inventory/reports/cyclonedx/cyclonedx-report"
import { toGitLabReport } from "@glacis/adapters-formats/inventory/reports/gitlab-report"
import { toMarkdown } from "@glacis/adapters-formats/inventory/reports/markdown-report"
import { toSarif } from "@glacis/adapters-formats/inventory/reports/sarif"
import { buildOf } from "@glacis/cli/backend/build-context"
import { planOutputs } from "@glacis/cli/inventory/outputs"
import { commitFiles } from "@glacis/library/inventory/git/commit-files"
import { Effect } from "effect"
import { expect, it } from "vitest"
import { scratchFolder } from "../support/database.ts"
import { commitAll, git } from "../support/git.ts"
import { reportOn } from "../support/scan-reports.ts"
import { cycloneDxErrors, gitLabErrors, sarifErrors } from "../support/schemas.ts"
import { mutants, swollen } from "./support/mutate.ts"
import { faultsOf, faultsOfAsync } from "./support/survive.ts"

const fuzzed = (samples, count) => [...mutants(samples, count), ...swollen(samples, 5, 20_000)]
const instant = "2026-01-02T03:04:05.678Z"
const context = {
  toolVersion: "1",
  files: ["package-lock.json"],
  product: "shop",
  startedAt: instant,
  endedAt: instant,
}

it("writes valid reports, whatever a feed or a file says", async () => {
  // The first call compiles the schema, which would count as a hang.
  await cycloneDxErrors("{}")
  const texts = fuzzed(["a | `b` [c](https://evil.example) <img src=x>\n# @d \\| www.evil.example", "MIT OR ISC"], 150)
  const faults = await faultsOfAsync(texts, async (text) => {
    const findings = [{ id: "GHSA-1", summary: text, fixed_version: text }]
    const verdict = { action: "block", findings, recommended_version: text, trust_context: { license: text } }
    const unchecked = [{ name: text, file: `${text}.txt`, reason: text, remedy: text, gap: "no_exact_version" }]
    const report = reportOn(
      { [`a${text}`]: [] },
      { [`a${text}`]: { ...verdict, decided_by: { kind: "rule", reason: text } } },
      { unchecked },
    )
    const [sarif, gitlab, bom] = [
      toSarif(report, new Map(context.files.map((file) => [file, ""])), "1"),
      toGitLabReport(report, context),
      toCycloneDx(report, "1", context.endedAt, context),
    ].map((document) => JSON.stringify(document))
    expect([sarifErrors(sarif), gitLabErrors(gitlab), await cycloneDxErrors(bom)]).toEqual([null, null, null])

    const markdown = toMarkdown(report, context, 1)
    const rows = markdown.split("\n").filter((line) => line.startsWith("|"))
    expect(rows.map((row) => row.split(/(?<!\\)\|/).length - 2)).toEqual([5, 5, 5, 3, 3, 3])
    const outsideCode = markdown
      .replace(/`[^`\n]+`|<br>|^#+ /gm, "")
      .replace("[](https://osv.dev/vulnerability/GHSA-1)", "")
    expect(outsideCode).not.toMatch(/[`<[@#\\]|:\/\/|www\.\w/)
  })
  expect(faults).toEqual([])
})

it("plans outputs, or refuses with a cause", () => {
  const plan = (text) =>
    Effect.runSync(
      Effect.match(planOutputs("table", [text], ["."]), {
        onSuccess: (outputs) => outputs.at(-1).file,
        onFailure: ({ detail }) => detail,
      }),
    )
  expect(
    faultsOf(fuzzed(["sarif=out/glacis.sarif", "report.json"], 300), (text) => expect(plan(text)).toMatch(/\S/)),
  ).toEqual([])
})

it("reads a pipeline's variables, and keeps only a web address for its run", () => {
  const faults = faultsOf(fuzzed(["https://git.example/acme/shop/-/jobs/7"], 300), (text) => {
    const { run_url = "https://git.example" } = buildOf({ GITLAB_CI: "true", CI_PROJECT_PATH: text, CI_JOB_URL: text })
    expect(run_url).toMatch(/^https?:\/\/\S{1,2048}$/i)
  })
  expect(faults).toEqual([])
})

it("opens a ref, or refuses with a cause, and changes nothing", () => {
  const folder = commitAll(scratchFolder({ "go.mod": "module a\n" }))
  const open = (ref) =>
    Effect.runSync(
      Effect.match(commitFiles(folder, ref), {
        onSuccess: ({ below }) => below(folder).join(),
        onFailure: ({ detail }) => detail,
      }),
    )
  const refs = [...fuzzed(["main", "HEAD~0", "origin/main"], 80), "--output=x", "^main", "main..main", ":/Add"]
  expect(faultsOf(refs, (ref) => expect(open(ref)).toMatch(/go\.mod|branch, tag or commit/))).toEqual([])
  expect(git(folder, "status", "--porcelain")).toBe("")
})
