import { distinct } from "@glacis/domain/kernel/lenient"
import { Result } from "effect"
import parseExpression from "spdx-expression-parse"

const algorithms = new Map([
  ["md5", { alg: "MD5", bytes: 16 }],
  ["sha1", { alg: "SHA-1", bytes: 20 }],
  ["sha256", { alg: "SHA-256", bytes: 32 }],
  ["sha384", { alg: "SHA-384", bytes: 48 }],
  ["sha512", { alg: "SHA-512", bytes: 64 }],
])

/** A digest of another kind or of the wrong length is left out, since one such would make the document invalid. */
export const toHashes = (digests: ReadonlyArray<string>): ReadonlyArray<object> =>
  distinct(digests).flatMap((digest) => {
    const [, name = "", mark, value = ""] = /^(\w+)([-:])([\w+/=]+)$/.exec(digest) ?? []
    const algorithm = algorithms.get(name.toLowerCase())
    const content = Buffer.from(value, mark === "-" ? "base64" : "hex")
    return content.length === algorithm?.bytes ? [{ alg: algorithm.alg, content: content.toString("hex") }] : []
  })

const maxLicenseLength = 1024

const parsed = (text: string) => Result.getOrUndefined(Result.try(() => parseExpression(text)))

/** CycloneDX takes either a list of single licences or one expression. */
export const toLicenses = (written: ReadonlyArray<string>): ReadonlyArray<object> => {
  const texts = distinct(written.map((text) => text.trim().slice(0, maxLicenseLength)).filter(Boolean))
  return texts.map((text) => {
    const expression = parsed(text)
    const isId = expression && "license" in expression && expression.license === text && !text.includes("Ref-")
    if (isId) return { license: { id: text } }
    return expression && texts.length === 1 ? { expression: text } : { license: { name: text } }
  })
}
