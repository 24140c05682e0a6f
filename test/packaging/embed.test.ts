import { spawn } from "node:child_process"
import { once } from "node:events"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { currentFeeds, packageLock } from "../support/records.ts"
import { builtExample, folderWith } from "./folders.ts"
import { npm } from "./npm.ts"

it("compiles the embedding example against the packed types, and runs it", async () => {
  const home = folderWith(await currentFeeds())
  const project = builtExample("embed")

  const env = { GLACIS_OFFLINE: "true", GLACIS_DATA_DIR: join(home, "data"), PORT: "0" }
  const service = spawn(process.execPath, ["dist/service.js", home], {
    cwd: project,
    env,
    stdio: ["ignore", "pipe", 2],
  })
  onTestFinished(() => service.kill("SIGKILL"))
  let output = ""
  service.stdout.on("data", (text) => {
    output += text
  })
  await expect.poll(() => output, { timeout: 120_000 }).toContain("listening")
  const ask = (path, init) =>
    fetch(`http://127.0.0.1:${/"port":(\d+)/.exec(output)[1]}${path}`, init).then((response) => response.json())

  expect(await ask("/own?purl=pkg:pypi/Acme_Auth@2.4.1rc1")).toMatchObject({ safeUpgrade: "2.4.1" })
  expect(await ask("/npm?name=evil&version=1.0.1")).toEqual(["block"])
  await expect.poll(() => output).toContain("audit: block evil@1.0.1")
  expect(await ask("/package-lock.json", { method: "POST", body: packageLock({ evil: "1.0.1" }) })).toMatchObject({
    results: [{ package: "evil", action: "block" }],
  })
  service.kill()
  expect(await once(service, "exit")).toEqual([0, null])

  // Types that had failed to resolve would be `any`, and let this through.
  const wrong =
    'import { getCve } from "glacis/domain"\nimport { call } from "glacis/embed"\ncall(getCve, { cve_id: 1 })'
  writeFileSync(join(project, "src/wrong.ts"), wrong)
  expect(() => npm(project, "run", "build")).toThrow(
    expect.objectContaining({ stdout: expect.stringContaining("TS2322") }),
  )
})
