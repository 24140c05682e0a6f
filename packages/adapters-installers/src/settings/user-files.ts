import { existsSync, readFileSync } from "node:fs"
import { homedir } from "node:os"
import { dirname, join } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import { Option, Result, Schema } from "effect"
import { configPath } from "./config-path.ts"
import { Edit, undoEdits } from "./edits.ts"

export const homeOf = (environment: Environment): string => environment.HOME || homedir()

export const configHome = (environment: Environment): string =>
  environment.XDG_CONFIG_HOME || join(homeOf(environment), ".config")

export const pipConfigPath = (environment: Environment): string => {
  const onMac = join(homeOf(environment), "Library/Application Support/pip")
  return join(
    process.platform === "darwin" && existsSync(onMac) ? onMac : join(configHome(environment), "pip"),
    "pip.conf",
  )
}

const EditedFile = Schema.Struct({
  path: Schema.String,
  created: Schema.Boolean,
  /** A section header that was added for the settings. */
  header: Schema.String,
  edits: Schema.Array(Edit),
})
export type EditedFile = typeof EditedFile.Type

/** What `glacis system install` did. */
export const Installation = Schema.Struct({ port: Schema.Int, files: Schema.Array(EditedFile) })
export type Installation = typeof Installation.Type

export const installationPath = (environment: Environment): string =>
  join(dirname(configPath(environment)), "system.json")

/** Most of the files that are asked for do not exist, and an exception costs more than a look. */
const readText = (path: string): string =>
  existsSync(path)
    ? Result.getOrElse(
        Result.try(() => readFileSync(path, "utf8")),
        () => "",
      )
    : ""

export const readInstallation = (environment: Environment): Installation | undefined => {
  const text = readText(installationPath(environment))
  return text === "" ? undefined : Option.getOrUndefined(Schema.decodeOption(Schema.fromJsonString(Installation))(text))
}

/** A file that its owner has since pointed elsewhere is theirs again. */
export const restored = (text: string, { port }: Installation, { header, edits }: EditedFile): string => {
  if (!text.includes(`//127.0.0.1:${port}/`)) return text
  const undone = undoEdits(text, edits)
  return header === "" ? undone : undone.replace(/\[global\]\n(?=(?:\s|[#;].*)*(?:\[|$))/, "")
}

/** As it would be without `glacis system install`, so that Glacis never takes its own proxy for the upstream. */
export const readUserFile = (environment: Environment, path: string): string => {
  const text = readText(path)
  const installation = text === "" ? undefined : readInstallation(environment)
  const file = installation?.files.find((each) => each.path === path)
  return installation && file ? restored(text, installation, file) : text
}
