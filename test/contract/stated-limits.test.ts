import { readFileSync } from "node:fs"
import { maxLineLength, maxLockfileEntries, maxLockfileLines } from "@glacis/adapters-formats/inventory/lockfile-limits"
import { hasBody } from "@glacis/adapters-http/api/route"
import { routes } from "@glacis/adapters-http/api/routes"
import { queryLimits } from "@glacis/adapters-http/graphql/cost"
import { maxCommandLength } from "@glacis/adapters-installers/command-lines/read-installs"
import { maxDocumentBytes } from "@glacis/adapters-upstream/firewall/proxy/jobs"
import { maxRecordBytes } from "@glacis/adapters-upstream/sync/files"
import { maxImportRows } from "@glacis/domain/firewall/allowlist/import/import-rows"
import { maxPackagesPerEvaluation } from "@glacis/domain/firewall/evaluate"
import { maxReleaseFiles } from "@glacis/domain/firewall/proxy/verdicts"
import { maxRules } from "@glacis/domain/firewall/rules/rule-input"
import { maxUploadedPackages } from "@glacis/domain/firewall/uploads/ports"
import { maxLockfileBytes } from "@glacis/domain/inventory/file-limit"
import { fileJsonLimits, requestJsonLimits } from "@glacis/domain/kernel/json-limits"
import { maxPurlLength } from "@glacis/domain/packages/purl"
import { maxVersionLength } from "@glacis/domain/packages/versions/version"
import { expect, it } from "vitest"

const rows = [...readFileSync("docs/security.md", "utf8").matchAll(/^\| (.+?) \| (.+) \|$/gm)]

const figuresOf = (input) => {
  const [, , limit = ""] = rows.find(([, name]) => name.includes(input)) ?? []
  return [...limit.matchAll(/(\d[\d,]*)(?: ([KMG])iB)?/g)].map(
    ([, digits, unit]) => Number(digits.replaceAll(",", "")) * 1024 ** ["", "K", "M", "G"].indexOf(unit ?? ""),
  )
}

it.each([
  ["JSON in a route", Object.values(requestJsonLimits)],
  ["JSON in a lockfile", Object.values(fileJsonLimits)],
  ["GraphQL", [queryLimits.tokens, queryLimits.selections, queryLimits.depth, queryLimits.queries]],
  ["Packages in an evaluation", [maxPackagesPerEvaluation]],
  ["Version", [maxVersionLength]],
  ["Package URL", [maxPurlLength]],
  ["Rules", [maxRules]],
  ["Allowlist import", [maxImportRows]],
  ["Lockfile or SBOM", [maxLockfileBytes, maxLockfileEntries, maxLockfileLines, maxLineLength]],
  ["Upload for a scan", [maxUploadedPackages]],
  ["Shell command", [maxCommandLength]],
  ["Registry listing", [maxDocumentBytes, maxReleaseFiles]],
  ["Feed file", [maxRecordBytes]],
])("the manual states the limits on %s as the code has them", (input, limits) => {
  expect(figuresOf(input)).toEqual(expect.arrayContaining(limits))
})

it("the manual states each route's limit on its body", () => {
  const stated = ({ path }) => figuresOf(`\`${path.replace("/api/v1/", "")}\``)[0] ?? figuresOf("Request body")[0]
  expect(routes.filter((route) => hasBody(route) && route.bodyLimit !== stated(route)).map(({ path }) => path)).toEqual(
    [],
  )
})
