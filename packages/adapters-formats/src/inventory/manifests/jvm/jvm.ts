import { gradleLockfile } from "../../lockfiles/gradle-lockfile.reader.ts"
import { declaresIf, type ManifestKind, writeSbom } from "../manifest.ts"
import { gradleLockCommand, lockWithGradle, readGradle, readGradleProperties, verificationFormat } from "./gradle.ts"
import { readVerificationMetadata } from "./verification-metadata.ts"
import { readVersionCatalog } from "./version-catalog.ts"

export { gradleLockCommand }

const gradle = {
  ecosystem: "Maven",
  lockedBy: [gradleLockfile.format, verificationFormat],
  remedy: lockWithGradle,
} as const

/** A POM means little by itself, so a survey resolves its own together. `read` is for those around them. */
export const pom: ManifestKind = {
  // A build copies POMs into the jars that it assembles in `target`.
  paths: /(^|\/)pom\.xml$(?<!(^|\/)target\/.*META-INF\/maven\/.*)/i,
  ecosystem: "Maven",
  lockedBy: [],
  remedy: "Run `mvn org.cyclonedx:cyclonedx-maven-plugin:makeAggregateBom` in the project's top folder.",
  isModule: true,
  read: declaresIf(/<(dependency|parent)[\s/>]/),
}

export const jvmKinds: ReadonlyArray<ManifestKind> = [
  pom,
  { ...gradle, paths: /[^/]\.gradle(\.kts)?$/i, read: readGradle },
  { ...gradle, paths: /(^|\/)libs\.versions\.toml$/i, read: readVersionCatalog },
  { ...gradle, paths: /(^|\/)gradle\.properties$/i, read: readGradleProperties },
  { ...gradle, paths: /(^|\/)verification-metadata\.xml$/i, read: readVerificationMetadata },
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
