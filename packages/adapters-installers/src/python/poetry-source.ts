import { join } from "node:path"
import { parse } from "smol-toml"
import { listAt, type Source, type Surroundings, settingIn, textAt } from "../settings/sources.ts"
import { configHome, homeOf, readUserFile } from "../settings/user-files.ts"
import { loginInVariables, pythonIndex } from "./python-index.ts"

/** Poetry's default is always PyPI. Any other index is a source of the project. */
export const poetrySource = ({ environment, projectFolders }: Surroundings): Source => {
  const usual = process.platform === "darwin" ? join(homeOf(environment), "Library/Application Support") : undefined
  const folder = environment.POETRY_CONFIG_DIR || join(usual ?? configHome(environment), "pypoetry")
  const logins = settingIn(parse, readUserFile(environment, join(folder, "auth.toml")), "http-basic")
  const further = projectFolders.flatMap((project) => {
    const place = join(project, "pyproject.toml")
    return listAt(settingIn(parse, readUserFile(environment, place)), "tool", "poetry", "source").flatMap((source) => {
      const [name = "", url] = [textAt(source, "name"), textAt(source, "url")]
      const { user = textAt(logins, name, "username"), password = textAt(logins, name, "password") } = loginInVariables(
        environment,
        "POETRY_HTTP_BASIC",
        name,
      )
      return url === undefined ? [] : [pythonIndex(environment, place, url, { user, password })]
    })
  })
  return { main: undefined, further, unguardable: [] }
}
