import { Effect } from "effect"
import { defaultUrl as npmDefault } from "registry-url"
import { expect, it } from "vitest"
import { readUploads } from "./read-uploads.ts"

const registriesIn = async (hosts) => {
  const entry = (name, host) => ({
    version: "1.0.0",
    resolved: `${host}/${name}/-/${name.split("/").at(-1)}-1.0.0.tgz`,
  })
  const packages = Object.fromEntries(
    Object.entries(hosts).map(([name, host]) => [`node_modules/${name}`, entry(name, host)]),
  )
  const content = JSON.stringify({ lockfileVersion: 3, packages })
  const inventory = await Effect.runPromise(readUploads([{ path: "package-lock.json", content, encoding: "utf8" }]))
  return inventory.packages.map(({ registry }) => registry)
}

it("tells a scope's own registry from a mirror of everything, and keeps no credential of it", async () => {
  const [mirror, own] = ["https://mirror.example/npm", "https://user:secret@mirror.example/own"]
  expect(
    await registriesIn({ plain: mirror, "@open/a": mirror, "@open/b": new URL(npmDefault).origin, "@acme/ui": own }),
  ).toEqual([undefined, undefined, undefined, "https://mirror.example/own"])
})
