import { expect, it } from "vitest"
import { normaliseName } from "./ecosystem.ts"

it.each([
  "git.example/Acme/Zip",
  "https://git.example/acme/zip.git",
  "https://www.git.example/acme/zip/",
  "https://user:token@git.example/acme/zip.git/",
  "git@git.example:acme/zip.git",
  "ssh://git@git.example:2222/acme/zip.git",
])("takes %s for one Swift package", (address) => {
  expect(normaliseName("SwiftURL", address)).toBe("git.example/acme/zip")
})
