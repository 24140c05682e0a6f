import { Result } from "effect"
import { gradleDeclarationsIn } from "../manifests/jvm/gradle.ts"
import { readVersionCatalog } from "../manifests/jvm/version-catalog.ts"
import { type Entry, type Neighbours, placed, type Reader, release, unreadable } from "../reader.ts"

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
    /^test(?![a-z])|Test(Compile|Runtime|AnnotationProcessor|$)|^(checkstyle|pmd|spotbugs|jacoco|errorprone|ktlint|detekt)/.test(
      name,
    )
  return configurations.length > 0 && configurations.every(isForTests) ? true : undefined
}

const scripts = ["build.gradle.kts", "build.gradle"]
const catalogs = ["gradle/libs.versions.toml", "../gradle/libs.versions.toml"]

/** A script is code, so what it does not plainly name may still be direct. The configurations tell the scope. */
const projectOf = ({ companion }: Neighbours): ReadonlyArray<Entry> => {
  const manifest = scripts.find((name) => companion(name) !== undefined)
  if (manifest === undefined) return []
  const catalog = Result.try(() => readVersionCatalog(catalogs.map(companion).find(Boolean) ?? "").catalog)
  const names = new Map(Result.getOrUndefined(catalog)?.map(({ catalogKey, name }) => [catalogKey, name]))
  const dependencies = gradleDeclarationsIn(companion(manifest) ?? "").map(
    ({ name, catalogKey = "", wanted, line }) => {
      const id = names.get(catalogKey) ?? name
      return { id, name: id, range: wanted?.written, dev: null, line }
    },
  )
  return [{ kind: "project", ecosystem: "Maven", name: "", manifest, node: { dependencies } }]
}

export const gradleLockfile: Reader = {
  format: "gradle.lockfile",
  paths: /(^|\/)[\w-]*gradle\.lockfile$/i,
  entryMark: /^[ \t]*(?!empty=)[^\s#]/,
  recognises: ({ text }) => isGenerated(text) || /^[\w.-]+:[\w.-]+:[\w.+-]+=[\w,]+$/m.test(text),
  companions: ({ companion }) => (scripts.some((name) => companion(name)) ? catalogs : scripts),
  read: (content) => {
    const { text } = content
    if (isGenerated(text) && text.includes("=") && !/^empty=/m.test(text))
      throw new Error("its last line, empty=, is missing")
    const lines = text.split("\n").map((line) => line.trim())
    if (!lines.some((line) => coordinates.test(line) || line.startsWith("empty=")))
      throw new Error("no line is a dependency")
    const entries = lines.flatMap((line, index) =>
      /^(#|empty=|$)/.test(line)
        ? []
        : placed({ id: coordinates.exec(line)?.[1], line: index + 1, dev: scopeOf(line) }, toEntry(line)),
    )
    return [...projectOf(content), ...entries]
  },
}
