import { readUploads } from "@glacis/adapters-formats/firewall/uploads/read-uploads"
import { RegistryUrl } from "@glacis/domain/packages/registry/registry"
import { Effect, Schema } from "effect"
import { expect, it } from "vitest"
import { packageLock } from "../support/records.ts"
import { mutants, swollen } from "./support/mutate.ts"
import { faultsOf } from "./support/survive.ts"

it.each([
  [".npmrc", "registry=https://a.example/\n@s:registry=https://u:p@b.example/npm/\n"],
  [".yarnrc.yml", "npmRegistryServer: https://a.example\nnpmScopes:\n  s:\n    npmRegistryServer: https://b.example\n"],
  [
    "requirements.txt",
    "-i https://u:p@a.example/simple --extra-index-url=https://b.example\n-r requirements.txt\na==1\n",
  ],
])("the registries in an uploaded %s are addresses that evaluate takes", (path, text) => {
  const lock = { path: "package-lock.json", content: packageLock({ a: "1.0.0", "@s/b": "1.0.0" }), encoding: "utf8" }
  const faults = faultsOf([...mutants([text], 100), ...swollen([text], 10, 19_000)], (content) => {
    const { sources = [] } = Effect.runSync(readUploads([lock, { path, content, encoding: "utf8" }]))
    expect(sources.filter(({ registry }) => !Schema.is(RegistryUrl)(registry))).toEqual([])
  })
  expect(faults).toEqual([])
})
