import { expect, it } from "vitest"
import { decodeText } from "./decode-text.ts"

const text = "naïve==1.0 # 日本 🧊\r\n"
const utf16le = () => Buffer.from(`\ufeff${text}`, "utf16le")

it.each([
  ["UTF-8", Buffer.from(text)],
  ["UTF-8 with a mark", Buffer.from(`\ufeff${text}`)],
  ["UTF-16LE", utf16le()],
  ["UTF-16BE", utf16le().swap16()],
  ["UTF-16LE with a newline of one byte after it", Buffer.concat([utf16le(), Buffer.from("\n")])],
])("reads %s", (_, bytes) => expect(decodeText(bytes)).toBe(text))

it("marks a byte that is no UTF-8, and keeps the rest", () => {
  expect(decodeText(Buffer.from("caf\xe9==1.0", "latin1"))).toBe("caf\ufffd==1.0")
})
