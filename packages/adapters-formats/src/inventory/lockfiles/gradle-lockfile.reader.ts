import { type Entry, type Reader, release, unreadable } from "../reader.ts"

const coordinates = /^([^\s:=]+:[^\s:=]+):([^\s:=]+)(=|$)/

const isGenerated = (text: string): boolean => text.includes("# This is a Gradle generated file")

const toEntry = (line: string): Entry => {
  const [, name, version] = coordinates.exec(line) ?? []
  return name === undefined ? unreadable(line) : release("Maven", name, version)
}

export const gradleLockfile: Reader = {
  format: "gradle.lockfile",
  paths: /(^|\/)[\w-]*gradle\.lockfile$/i,
  entryMark: /^[ \t]*(?!empty=)[^\s#]/,
  recognises: ({ text }) => isGenerated(text) || /^[\w.-]+:[\w.-]+:[\w.+-]+=[\w,]+$/m.test(text),
  read: ({ text }) => {
    if (isGenerated(text) && text.includes("=") && !/^empty=/m.test(text))
      throw new Error("its last line, empty=, is missing")
    const lines = text.split("\n").map((line) => line.trim())
    if (!lines.some((line) => coordinates.test(line) || line.startsWith("empty=")))
      throw new Error("no line is a dependency")
    return lines.filter((line) => !/^(#|empty=|$)/.test(line)).map(toEntry)
  },
}
