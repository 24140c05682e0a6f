import { parse } from "smol-toml"
import { gradleLockfile } from "../gradle-lockfile.reader.ts"
import { declaresIf, exactly, type Manifest, type ManifestKind, tableAt, textAt, writeSbom } from "./manifest.ts"
import { xmlElements } from "./xml-elements.ts"

export const gradleLockCommand = "gradle dependencies --write-locks"

const readPom = (text: string): Manifest => {
  const elements = xmlElements(text, /^(project|dependency)$/)
  const project = elements.find(({ path }) => path === "project")?.values
  const declared = elements.filter(({ path }) => /^project(\/profiles\/profile)?\/dependencies\/dependency$/.test(path))
  return {
    dependencies: declared.map(({ path, values }) => {
      const name = `${values.get("groupid")}:${values.get("artifactid")}`
      // SBOMs leave out what only tests need.
      const isConditional = path.includes("profile") || name.includes("${") || values.get("scope") === "test"
      return { name, accepts: exactly("Maven", values.get("version")), isConditional }
    }),
    // A module inherits the dependencies of its parent, which may be in no file here.
    hasUnnamed: project?.has("parent") === true && project.get("packaging") !== "pom",
  }
}

const configuration =
  /\b(\w{0,40}(?:[iI]mplementation|[aA]pi|[cC]ompile|[cC]ompileOnly|[rR]untime|[rR]untimeOnly)|annotationProcessor|kapt|ksp|classpath)[ (]{1,4}(?![ (={]|(?:project|files|fileTree)\b)(?:["']([\w.-]{1,200}:[\w.-]{1,200})[:"']|(libs\.[\w.]{1,200}))?/g

const readGradle = (text: string): Manifest => {
  const code = text.replace(/^[ \t]*(\/\/|\/?\*).*/gm, "")
  const declared = /\bdependencies\s*[{.]/.test(code) ? [...code.matchAll(configuration)] : []
  const isForBuild = ([, scope]: RegExpMatchArray): boolean => scope === "classpath"
  const isConditional = /\b(constraints\s*\{|if\s*\()/.test(code)
  return {
    // No version is compared, since Gradle raises one to what other dependencies need.
    dependencies: declared.flatMap((match) => {
      const [, , coordinates, alias] = match
      const name = coordinates ?? alias
      const inCatalog = alias && { catalogKey: alias, isAlias: true }
      return name === undefined ? [] : [{ name, isConditional: isConditional || isForBuild(match), ...inCatalog }]
    }),
    hasUnnamed: declared.length > 0,
    isShared: /\b(sub|all)projects\b/.test(code) || declared.every(isForBuild),
  }
}

const readCatalog = (text: string): Manifest => ({
  dependencies: [],
  catalog: tableAt(parse(text), "libraries").flatMap(([alias, written]) => {
    const module =
      textAt(written) ?? textAt(written, "module") ?? `${textAt(written, "group") ?? ""}:${textAt(written, "name")}`
    const name = /^[^:]+:[^:]+/.exec(module)?.[0]
    return name === undefined ? [] : [{ name, catalogKey: `libs.${alias.replace(/[-_]/g, ".")}` }]
  }),
})

const gradle = {
  ecosystem: "Maven",
  lockedBy: [gradleLockfile.format],
  remedy: `Turn on Gradle's dependency locking, and run \`${gradleLockCommand}\` in its project.`,
} as const

export const jvmKinds: ReadonlyArray<ManifestKind> = [
  {
    paths: /(^|\/)pom\.xml$/i,
    ecosystem: "Maven",
    lockedBy: [],
    remedy: "Run `mvn org.cyclonedx:cyclonedx-maven-plugin:makeAggregateBom` in the project's top folder.",
    read: readPom,
  },
  { ...gradle, paths: /[^/]\.gradle(\.kts)?$/i, read: readGradle },
  { ...gradle, paths: /(^|\/)libs\.versions\.toml$/i, read: readCatalog },
  {
    ...gradle,
    paths: /(^|\/)gradle\/verification-metadata\.xml$/i,
    isUnknownFormat: true,
    read: (text) => ({ dependencies: [], hasUnnamed: text.includes("<component "), isShared: true }),
  },
  {
    ...gradle,
    paths: /(^|\/)dependency-locks\/[^/]+\.lockfile$/i,
    isUnknownFormat: true,
    reader: gradleLockfile,
    remedy: `Name it on the command line, or run \`${gradleLockCommand}\` with Gradle 7 or later.`,
    read: declaresIf(/^[^#\s]/m),
  },
  {
    paths: /(^|\/)(build\.sbt(\.lock)?|project\.clj|deps\.edn|ivy\.xml|maven_install\.json)$/i,
    ecosystem: "Maven",
    lockedBy: [],
    isUnknownFormat: true,
    remedy: writeSbom,
    read: declaresIf(/libraryDependencies|:dependencies|:mvn\/version|<dependency\s|"(dependencies|artifacts)"/),
  },
]
