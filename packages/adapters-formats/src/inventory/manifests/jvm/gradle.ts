import { lineFinder } from "../../positions/position.ts"
import type { CatalogEntry, Dependency, Manifest } from "../manifest.ts"
import { atLeast, strictly } from "./jvm-versions.ts"

export const gradleLockCommand = "gradle dependencies --write-locks"
export const lockWithGradle = `Turn on Gradle's dependency locking, and run \`${gradleLockCommand}\` in its project.`
export const verificationFormat = "verification-metadata.xml"

const configuration =
  /\b(\w{0,40}(?:[iI]mplementation|[aA]pi|[cC]ompile|[cC]ompileOnly|[rR]untime|[rR]untimeOnly)|annotationProcessor|kapt|ksp|classpath)[ (]{1,4}(?![ (={]|(?:project|files|fileTree)\b)/g

const quoted = String.raw`["']([^"'\n]{1,200})["']`
const coordinates = /["']([\w.-]{1,200}:[\w.-]{1,200})(?::([^:@"'\n]{1,200}))?[:@"']/
const notations = [
  new RegExp(`^${coordinates.source}`),
  new RegExp(
    String.raw`^group *[:=] *${quoted},\s*name *[:=] *${quoted}(?:,\s*version *[:=] *(?:${quoted}|([\w.]+)))?`,
  ),
  /^libs\.[\w.]{1,200}/,
] as const
const richVersion = new RegExp(
  String.raw`^[^\n{]*(?:\$\{[^\n{]*)?\{[^{}]*\{\s*(strictly|require)[ (]+(?:${quoted}|([\w.]+))`,
)
const assignment =
  /\b([a-z_][\w.-]{0,80})(?:["']\]?)?(?:: String)? {0,40}(?:[=:,]|by extra\() {0,40}["']([\d$[][^"'\n]{0,200})["']/gi
const longestDeclaration = 700

/** `ext.a`, `rootProject.a` and `versions.a` may each be the variable `a`. */
const gradleVariable = (written: string): string => written.slice(written.lastIndexOf(".") + 1)

export const wanting = (written: string | undefined, read: typeof atLeast): Pick<Dependency, "wanted"> =>
  written === undefined ? {} : { wanted: { written: written.replace(/(\$\{?)[\w.]*\./g, "$1"), read } }

/** The dependency that `code` opens with. */
const declaredIn = (code: string, read: typeof atLeast): Dependency | undefined => {
  const rest = code.replace(/^(platform|enforcedPlatform) ?\(/, "")
  const [short, long, alias] = notations.map((notation) => notation.exec(rest))
  if (alias) return { name: alias[0], catalogKey: alias[0].replace(/\.get$/, ""), isAlias: true }
  const name = short?.[1] ?? (long ? `${long[1]}:${long[2]}` : undefined)
  if (name === undefined) return undefined
  const [, strength, text, variable] = richVersion.exec(rest) ?? []
  const reference = variable ?? long?.[4]
  const written = text ?? (reference && `$${reference}`) ?? short?.[2] ?? long?.[3]
  // A version that is put together with `+` is more than its first part.
  const isWhole = !/^["'][^"'\n]*["'] *\+/.test(rest)
  return {
    name,
    catalogKey: name,
    ...wanting(isWhole ? written : undefined, strength === "strictly" ? strictly : read),
  }
}

/** For each character, whether it lies in a branch, or in the part that sets up the build's own plugins. */
const sideBlocksOf = (code: string, opening = /\b(if|else|when|switch|buildscript)\b[^\n{}]*$/): Uint8Array => {
  const marks = new Uint8Array(code.length)
  let [depth, openedAt, start] = [0, 0, 0]
  for (const { 0: brace, index } of code.matchAll(/[{}]/g)) {
    if (brace === "}") {
      if (depth-- !== openedAt) continue
      if (openedAt > 0) marks.fill(1, start, index)
      openedAt = 0
      continue
    }
    depth++
    const heading = code.slice(Math.max(0, index - 200), index)
    if (openedAt === 0 && opening.test(heading)) [openedAt, start] = [depth, index]
  }
  return marks
}

const withoutComments = (text: string): string => text.replace(/^[ \t]*(\/\/|\/?\*).*/gm, "")

/** What a build script asks for itself, with the lines. A constraint asks for nothing, and a plugin is no dependency. */
export const gradleDeclarationsIn = (text: string): ReadonlyArray<Dependency & { readonly line: number }> => {
  const code = withoutComments(text)
  const [leftOut, lineOf] = [sideBlocksOf(code, /\b(constraints|buildscript)\s*$/), lineFinder(code)]
  return [...code.matchAll(configuration)].flatMap(({ 0: opening, index }) => {
    const start = index + opening.length
    const dependency = leftOut[index] ? undefined : declaredIn(code.slice(start, start + longestDeclaration), atLeast)
    return dependency === undefined ? [] : { ...dependency, line: lineOf(index) }
  })
}

export const readGradle = (text: string): Manifest => {
  const code = withoutComments(text)
  const sideBlocks = sideBlocksOf(code)
  const after = (index: number): string => code.slice(index, index + longestDeclaration)
  const declared = /\bdependencies\s*[{.]/.test(code) ? [...code.matchAll(configuration)] : []
  const isForBuild = ([, scope]: RegExpMatchArray): boolean => scope === "classpath"
  const forced = [...code.matchAll(/\b(?:force|forcedModules)\b[ =([]{1,8}/g)].flatMap(({ 0: opening, index }) =>
    (sideBlocks[index] ? "" : after(index + opening.length))
      .replace(/(?<![\s,])[ \t]*\n.*/s, "")
      .split(/,\s*(?=["']|libs\.)/)
      .flatMap((each) => declaredIn(each.trimStart(), strictly) ?? []),
  )
  // These Gradle features can lower a version in ways that only Gradle can follow, so no minimum is assumed.
  const least = /\b(useVersion|useTarget|enforcedPlatform)\b/.test(code) ? () => undefined : atLeast
  const found = declared.flatMap((match) => {
    const dependency = declaredIn(after(match.index + match[0].length), least)
    return dependency ? [{ ...dependency, isConditional: isForBuild(match) || sideBlocks[match.index] === 1 }] : []
  })
  const mayBeUnused = /\b(constraints\s*\{|if\s*\()/.test(code)
  const isShared = /\b(sub|all)projects\b/.test(code) || declared.every(isForBuild)
  return {
    dependencies: mayBeUnused ? found.map((dependency) => ({ ...dependency, isConditional: true })) : found,
    pins: [...forced, ...(mayBeUnused ? found.filter(({ isConditional }) => !isConditional) : [])],
    catalog: forced.flatMap(
      (entry): ReadonlyArray<CatalogEntry> =>
        entry.isAlias ? [] : [{ ...entry, catalogKey: entry.name, isOwn: !isShared }],
    ),
    variables: [...code.matchAll(assignment)]
      .map(([, name = "", value = ""]) => [gradleVariable(name), value] as const)
      // `version` is left out, since it is also a key in a dependency's long form.
      .filter(([name]) => name !== "version"),
    hasUnnamed: declared.length > 0,
    isShared,
  }
}

export const readGradleProperties = (text: string): Manifest => ({
  dependencies: [],
  variables: [...text.matchAll(/^[ \t]*([\w.-]+)[ \t]*[=:][ \t]*([\d[]\S*)/gm)].map(([, name = "", value = ""]) => [
    gradleVariable(name),
    value,
  ]),
})
