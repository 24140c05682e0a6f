import type { Invocation } from "./profiles.ts"

export interface MavenArguments extends Pick<Invocation, "userProperties" | "profiles"> {
  /** As by `-s`. */
  readonly settingsFile: string | undefined
}

const option =
  /(?<=^|\s)(?:(-D|--define)|(-P|--activate-profiles)|-s|--settings|-gs|--global-settings)(?:=|\s*)((?:"[^"]*"|'[^']*'|[^\s"'])+)/g

/** Reads a command line of Maven, as .mvn/maven.config and MAVEN_ARGS hold it. A later option outranks an earlier one. */
export const readArguments = (text: string): MavenArguments => {
  const [userProperties, profiles] = [new Map<string, string>(), new Map<string, boolean>()]
  let settingsFile: string | undefined
  for (const [, defines, activates, quoted = ""] of text.replace(/^[ \t]*#.*/gm, "").matchAll(option)) {
    const value = quoted.replace(/["']/g, "")
    if (defines) {
      const [name = "", ...rest] = value.split("=")
      userProperties.set(name, rest.length === 0 ? "true" : rest.join("="))
    } else if (activates) {
      for (const id of value.split(",")) profiles.set(id.replace(/^[!+-]?\??/, ""), !/^[!-]/.test(id))
    } else settingsFile = value
  }
  return { userProperties, profiles, settingsFile }
}
