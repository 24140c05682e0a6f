import { existsSync, readFileSync, realpathSync } from "node:fs"
import { homedir } from "node:os"
import { delimiter, dirname, join } from "node:path"
import { usualSystem } from "@glacis/adapters-formats/inventory/maven/access"
import { readArguments } from "@glacis/adapters-formats/inventory/maven/arguments"
import { type MavenSettings, readSettings } from "@glacis/adapters-formats/inventory/maven/settings"
import { decodeText } from "@glacis/domain/kernel/decode-text"
import type { Environment } from "@glacis/domain/kernel/environment"

/** The folder above the `bin` that holds the program. */
const homeOf = (program: string, { PATH = "" }: Environment): string | undefined => {
  const found = PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync)
  return found && dirname(dirname(realpathSync(found)))
}

const textIfThere = (path: string): string | undefined =>
  existsSync(path) ? decodeText(readFileSync(path)) : undefined

const systemNames: Partial<Record<NodeJS.Platform, string>> = { darwin: "mac os x", win32: "windows" }
const architectures: Partial<Record<NodeJS.Architecture, string>> = {
  x64: process.platform === "darwin" ? "x86_64" : "amd64",
  arm64: "aarch64",
}

/** What `mvn` would activate profiles by on this machine. */
const systemOf = (environment: Environment): ReadonlyMap<string, string> => {
  const jdk = environment.JAVA_HOME || homeOf("java", environment)
  const version = jdk && /^JAVA_VERSION="([^"]+)"/m.exec(textIfThere(join(jdk, "release")) ?? "")?.[1]
  return new Map([
    ...usualSystem,
    ...Object.entries(environment).map(([name, value = ""]) => [`env.${name}`, value] as const),
    ...(version ? [["java.version", version] as const] : []),
    ["os.name", systemNames[process.platform] ?? process.platform],
    ["os.arch", architectures[process.arch] ?? process.arch],
  ])
}

export interface Installation {
  readonly settings: MavenSettings
  /** The user has chosen the settings file. */
  readonly hasNamedSettings: boolean
  readonly localRepository: string
  readonly systemProperties: ReadonlyMap<string, string>
}

/** The user's own Maven. Throws, with a message for the user, if a settings file is missing or broken. */
export const installationOf = (environment: Environment): Installation => {
  const given = readArguments(`${environment.MAVEN_OPTS ?? ""} ${environment.MAVEN_ARGS ?? ""}`)
  const home = given.userProperties.get("user.home") ?? (environment.HOME || homedir())
  if (given.settingsFile !== undefined && !existsSync(given.settingsFile))
    throw new Error(`${given.settingsFile}, which MAVEN_ARGS names, does not exist`)
  const mavenHome = environment.MAVEN_HOME || homeOf("mvn", environment)
  const files = [
    given.settingsFile ?? join(home, ".m2", "settings.xml"),
    ...(mavenHome ? [join(mavenHome, "conf", "settings.xml")] : []),
  ].flatMap((path) => {
    const text = textIfThere(path)
    return text === undefined ? [] : [{ path, text }]
  })
  const settings = readSettings(files, (name) =>
    name.startsWith("env.") ? environment[name.slice(4)] : name === "user.home" ? home : given.userProperties.get(name),
  )
  return {
    settings,
    hasNamedSettings: given.settingsFile !== undefined,
    localRepository:
      given.userProperties.get("maven.repo.local") ?? settings.localRepository ?? join(home, ".m2", "repository"),
    systemProperties: systemOf(environment),
  }
}
