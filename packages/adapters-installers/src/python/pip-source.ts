import { join } from "node:path"
import type { Source, Surroundings } from "../settings/sources.ts"
import { homeOf, pipConfigPath, readUserFile } from "../settings/user-files.ts"
import { linkPages, pythonIndex, wordsIn } from "./python-index.ts"

/** A command's own section outranks `[global]`, and a value goes on in indented lines. */
const valueIn = (text: string, name: string): string | undefined => {
  const setting = new RegExp(`^${name.replaceAll("-", "[-_]")}[ \\t]*[=:](.*(?:\\r?\\n[ \\t].*)*)`, "im")
  const sections = text.split(/^\uFEFF?(?=\[)/m)
  return [/^\[(install|download|wheel)\]/, /^\[global\]/]
    .flatMap((header) => sections.filter((section) => header.test(section)))
    .map((section) => setting.exec(section)?.[1]?.replace(/^\s*[#;].*/gm, ""))
    .find((value) => value !== undefined)
}

export const pipSource = ({ environment }: Surroundings): Source => {
  const { PIP_CONFIG_FILE, VIRTUAL_ENV, CONDA_PREFIX } = environment
  const prefix = VIRTUAL_ENV || CONDA_PREFIX
  // Strongest first. pip reads no file at all when it is pointed at /dev/null.
  const files = [
    PIP_CONFIG_FILE,
    prefix && join(prefix, "pip.conf"),
    pipConfigPath(environment),
    join(homeOf(environment), ".pip/pip.conf"),
    "/etc/pip.conf",
    "/etc/xdg/pip/pip.conf",
  ].flatMap((path) => (path && PIP_CONFIG_FILE !== "/dev/null" ? [path] : []))
  const setting = (name: string) => {
    const variable = `PIP_${name.toUpperCase().replaceAll("-", "_")}`
    const found = [
      { place: variable, value: environment[variable] || undefined },
      ...files.map((place) => ({ place, value: valueIn(readUserFile(environment, place), name) })),
    ].find(({ value }) => value !== undefined)
    return { place: found?.place ?? "", addresses: wordsIn(found?.value) }
  }
  const indexes = (name: string) => {
    const { place, addresses } = setting(name)
    return addresses.map((address) => pythonIndex(environment, place, address))
  }
  const links = setting("find-links")
  return {
    main: indexes("index-url")[0],
    further: indexes("extra-index-url"),
    unguardable: linkPages(links.place, links.addresses),
  }
}
