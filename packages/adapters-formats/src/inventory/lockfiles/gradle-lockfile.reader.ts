import { type Entry, placed, type Reader, release, unreadable } from "../reader.ts"

const coordinates = /^([^\s:=]+:[^\s:=]+):([^\s:=]+)(=|$)/

const isGenerated = (text: string): boolean => text.includes("# This is a Gradle generated file")

const toEntry = (line: string): Entry => {
  const [, name, version] = coordinates.exec(line) ?? []
  return name === undefined ? unreadable(line) : release("Maven", name, version)
}

/** Any other configuration may be a tool of the build as well as something that a task of the project ships. */
const scopeOf = (line: string): boolean | undefined => {
  const configurations = line.split("=")[1]?.split(",") ?? []
  if (configurations.some((name) => /^((release)?(runtime|compile)Classpath|runtime|compile|default)$/i.test(name)))
    return false
  const isForTests = (name: string) =>
    /^test|Test(?![a-z])|^(checkstyle|pmd|spotbugs|jacoco|errorprone|ktlint|detekt)/.test(name)
  return configurations.length > 0 && configurations.every(isForTests) ? true : undefined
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
    return lines.flatMap((line, index) =>
      /^(#|empty=|$)/.test(line) ? [] : placed({ line: index + 1, dev: scopeOf(line) }, toEntry(line)),
    )
  },
}
