import { join, resolve } from "node:path"
import { expect, inject, it } from "vitest"
import { glacis, serve } from "../support/cli.ts"
import { currentFeeds, packageLock } from "../support/records.ts"
import { folderWith } from "./folders.ts"
import { npm } from "./npm.ts"

const sources = { tarball: () => inject("tarball"), "git URL": () => `git+file://${resolve(".")}` }

it.each(Object.keys(sources))("installs from a %s, and then syncs, scans, checks and serves", async (kind) => {
  const home = folderWith()
  npm(home, "install", "--global", "--prefix", join(home, "prefix"), sources[kind]())
  const work = folderWith({ ...(await currentFeeds()), "package-lock.json": packageLock({ evil: "1.0.1" }) })
  const environment = { GLACIS_OFFLINE: "true", GLACIS_DATA_DIR: join(home, "data") }
  const installed = { cwd: work, command: join(home, "prefix/bin/glacis") }
  const codes = []
  for (const command of ["sync --from .", "scan", "check pkg:npm/evil@1.0.0"]) {
    codes.push((await glacis(command.split(" "), environment, installed)).code)
  }
  expect(codes).toEqual([0, 1, 0])
  const server = await serve(environment, [], installed)
  const results = await server
    .evaluate(await server.mintKey(await server.signIn(), "firewall"), "npm evil 1.0.1")
    .finally(server.stop)
  expect(results).toMatchObject([{ action: "block" }])
})
