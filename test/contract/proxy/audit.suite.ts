import { gzipSync } from "node:zlib"
import { beforeAll, expect, it } from "vitest"
import { customer, world } from "./world.ts"

export const auditSuite = () => {
  let acme
  const post = (path, body, headers) => acme.get(`npm/-/npm/v1/security/${path}`, headers, { method: "POST", body })
  const gzipped = { "content-encoding": "gzip" }
  const auditTree = (tree) => post("audits/quick", JSON.stringify(tree))
  const locked = (version, dependencies) => ({ version, integrity: "sha512-", dependencies })

  beforeAll(async () => {
    acme = await customer()
  })

  it("answers `npm audit` from its own data, and passes the signing keys through", async () => {
    const audit = (body) => post("advisories/bulk", body, gzipped)
    const asked = {
      "no such name": ["1.0.0"],
      risky: ["1.0.0", "1.1.0", "1.5.0"],
      evil: ["1.0.1"],
      plain: ["1.0.0"],
      constructor: ["1.0.0"],
    }
    expect((await audit(gzipSync(JSON.stringify(asked)))).json()).toEqual({
      risky: [
        {
          name: "risky",
          id: expect.any(Number),
          url: "https://osv.dev/vulnerability/GHSA-risky",
          title: "A flaw in risky",
          severity: "critical",
          vulnerable_versions: "<1.5.0",
          cwe: [],
          cvss: { score: 9.8, vectorString: null },
        },
      ],
      evil: [expect.objectContaining({ severity: "critical", vulnerable_versions: "1.0.1" })],
    })
    expect((await audit(gzipSync("[1]"))).status).toBe(422)
    expect((await audit(gzipSync(Buffer.alloc(5e6)))).status).toBe(413)
    world.upstream.files.set("/-/npm/v1/keys", '{"keys":[]}')
    expect((await acme.get("npm/-/npm/v1/keys")).json()).toEqual({ keys: [] })
  })

  it("answers the older protocol with each affected version's paths, also under an alias", async () => {
    const dependencies = {
      exploited: locked("2.0.0"),
      plain: locked("1.0.0", { exploited: { ...locked("1.0.0"), dev: true } }),
      nick: locked("npm:exploited@1.1.0"),
      evil: locked("1.0.1"),
    }
    const report = (await post("audits", gzipSync(JSON.stringify({ name: "app", dependencies })), gzipped)).json()
    const about = (name) => Object.values(report.advisories).find(({ module_name }) => module_name === name)
    expect(about("exploited")).toMatchObject({
      vulnerable_versions: "<2.0.0",
      patched_versions: ">=2.0.0",
      cves: ["CVE-2024-0001"],
      github_advisory_id: "GHSA-exploited",
      findings: [
        { version: "1.1.0", paths: ["nick"] },
        { version: "1.0.0", paths: ["plain>exploited"] },
      ],
    })
    expect(about("evil")).toMatchObject({ severity: "critical", patched_versions: "<0.0.0", cves: [] })
    expect(report.actions.flatMap(({ resolves }) => resolves)).toContainEqual({
      id: about("exploited").id,
      path: "plain>exploited",
      dev: true,
      optional: false,
      bundled: false,
    })
    expect(report.metadata).toMatchObject({
      vulnerabilities: { critical: 2 },
      devDependencies: 1,
      totalDependencies: 5,
    })
  })

  it("does not take a folder of pnpm's workspace for the malware of the same name", async () => {
    const folders = { evil: { version: "1.0.1", dependencies: { risky: locked("1.0.0") } } }
    expect(Object.values((await auditTree({ dependencies: folders })).json().advisories)).toMatchObject([
      { module_name: "risky", findings: [{ paths: ["evil>risky"] }] },
    ])
  })

  it("reads a tree of any depth, and refuses one that is too large or none at all", async () => {
    const chain = (depth) =>
      `{"name":"app",${'"dependencies":{"plain":{"version":"1.0.0",'.repeat(depth)}` +
      `"dependencies":{"evil":{"version":"1.0.1"}}${"}}".repeat(depth)}}`
    const [{ findings }] = Object.values((await post("audits", chain(10_000))).json().advisories)
    expect(findings[0].paths).toEqual([expect.stringMatching(/^plain>.{990,1000}\.\.\.>evil$/)])
    expect((await post("audits", chain(50_000))).status).toBe(413)
    for (const tree of [{}, [], { dependencies: { a: 1 } }, { dependencies: { a: { version: 1 } } }])
      expect((await auditTree(tree)).status).toBe(422)
  })
}
