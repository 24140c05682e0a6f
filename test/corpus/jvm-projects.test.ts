import { readFileSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, describe, expect, it } from "vitest"
import { glacis } from "../support/cli.ts"
import { corpus } from "../support/corpus.ts"
import { scratchFolder } from "../support/database.ts"
import { differencesFrom, expectedOfProject, withWholeFeeds } from "../support/wide.ts"

const projects = ["jspwiki", "petclinic-microservices", "petclinic-2016", "libsignal"]
const scans = {}

// The expected answers were made without a Maven repository, so the scans get an empty one.
beforeAll(async () => {
  const environment = { ...(await withWholeFeeds("Maven")), HOME: scratchFolder() }
  for (const project of projects) {
    const { code, json } = await glacis(["scan", "--json"], environment, { cwd: corpus("wide/projects", project) })
    scans[project] = { code, ...json() }
  }
})

const lineAt = (project, { file, line }) =>
  readFileSync(join(corpus("wide/projects", project), file), "utf8").split("\n")[line - 1]

/** The wide feed lacks these records, or has an older one. The database has them from the corpus's newer, thin feed. */
const newer = (...findings) => findings.map((finding) => `+ ${finding}`)

const whereGlacisIsRight = {
  jspwiki: [
    // One of the project's own modules, which is built from its source.
    "- org.apache.jspwiki:jspwiki-war@2.11.0",
    // An old release of a module, which jspwiki-210-test-adaptees takes from the repository.
    "+ org.apache.jspwiki:jspwiki-main@2.11.0.M6",
    // jspwiki-portable declares both, at the version in a property of its parent.
    "+ org.apache.tomcat.embed:tomcat-embed-core@9.0.55",
    "+ org.apache.tomcat:tomcat-jsp-api@9.0.55",
    ...newer("org.apache.commons:commons-lang3@3.12.0 GHSA-j288-q9x7-2f5v"),
  ],
  libsignal: newer(
    "org.eclipse.jgit:org.eclipse.jgit@6.6.0.202305301015-r GHSA-vrpq-qp53-qv56",
    "org.bouncycastle:bcprov-jdk15on@1.56 GHSA-xqj7-j8j5-f2xr",
    "org.bouncycastle:bcpkix-jdk15on@1.56 GHSA-4cx2-fc23-5wg6",
    "org.bouncycastle:bcpkix-jdk15on@1.67 GHSA-4cx2-fc23-5wg6",
    "io.netty:netty-codec@4.1.93.Final GHSA-3p8m-j85q-pgmj",
  ),
}

describe.each(projects)("%s", (project) => {
  it("gives its expected findings", () => {
    expect(differencesFrom(expectedOfProject(project), scans[project].results).sort()).toEqual(
      (whereGlacisIsRight[project] ?? []).sort(),
    )
  })

  it("points at each release's own entry", () => {
    for (const { package: name, version, locations } of scans[project].results) {
      const [group, artifact] = name.split(":")
      const entry =
        project === "libsignal"
          ? `group="${group}" name="${artifact}" version="${version}"`
          : `<artifactId>${artifact}<`
      expect(locations).not.toEqual([])
      for (const location of locations) expect(lineAt(project, location)).toContain(entry)
    }
  })
})

it("shows Log4Shell in jspwiki, with the modules and the lines that ask for it", () => {
  const log4j = scans.jspwiki.results.find((result) => result.package === "org.apache.logging.log4j:log4j-core")
  expect(log4j).toMatchObject({ version: "2.14.1", direct: true, dev: false })
  expect(log4j.findings.flatMap(({ aliases }) => aliases)).toContain("CVE-2021-44228")
  expect(log4j.locations).toContainEqual({ file: "jspwiki-main/pom.xml", line: 125 })
  expect(log4j.files).toContain("jspwiki-war/pom.xml")
  expect(scans.jspwiki.code).toBe(78)
})

it.each([
  ["petclinic-microservices", "org.springframework.boot:spring-boot-starter-parent:2.3.6.RELEASE"],
  ["petclinic-2016", "io.spring.platform:platform-bom:2.0.3.RELEASE"],
])("does not call %s clean without %s", (project, missing) => {
  expect(scans[project].code).toBe(3)
  expect(scans[project].gaps.flatMap(({ names }) => names)).toContain(missing)
})
