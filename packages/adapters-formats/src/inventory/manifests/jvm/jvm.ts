import { gradleLockfile } from "../../lockfiles/gradle-lockfile.reader.ts"
import { declaresIf, type ManifestKind, writeSbom } from "../manifest.ts"
import { readGradle, readGradleProperties, readVersionCatalog } from "./gradle.ts"
import { readPom } from "./maven.ts"

export const gradleLockCommand = "gradle dependencies --write-locks"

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
    inheritsByName: true,
    read: readPom,
  },
  { ...gradle, paths: /[^/]\.gradle(\.kts)?$/i, read: readGradle },
  { ...gradle, paths: /(^|\/)libs\.versions\.toml$/i, read: readVersionCatalog },
  { ...gradle, paths: /(^|\/)gradle\.properties$/i, read: readGradleProperties },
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
