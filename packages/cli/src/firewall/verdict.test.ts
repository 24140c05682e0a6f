import { execFileSync } from "node:child_process"
import { packageOfPurl, parsePurl } from "@glacis/domain/packages/purl"
import { expect, it } from "vitest"
import { exceptionCommand } from "./verdict.ts"

it.each(["@acme/util", "it's", 'a"b $(echo c) `echo d`;e', "wow!(*)"])(
  "prints a command that hands a shell the package %s unchanged",
  (name) => {
    const command = exceptionCommand({ ecosystem: "npm", package: name, version: "1.0.0+x" })
    const words = execFileSync("sh", ["-c", `printf '%s\\n' ${command}`], { encoding: "utf8" }).split("\n")
    expect(words.with(3, "PURL")).toEqual(["glacis", "exception", "request", "PURL", "--reason", "why you need it", ""])
    expect(packageOfPurl(parsePurl(words[3]).success)).toEqual({ ecosystem: "npm", name, version: "1.0.0+x" })
  },
)

it("asks for the team on a device that follows one", () => {
  expect(exceptionCommand({ ecosystem: "npm", package: "a", version: "1.0.0" }, "team")).toContain(" --scope team")
})
