import { createHash } from "node:crypto"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { readArguments, valuesOf } from "@glacis/adapters-installers/command-lines/install"
import { npmSettings } from "@glacis/adapters-installers/npm/npm-config"
import type { Surroundings } from "@glacis/adapters-installers/settings/sources"
import { homeOf } from "@glacis/adapters-installers/settings/user-files"
import { ownWords, programOf } from "@glacis/adapters-installers/tools"

/** npx runs what it installed earlier for the same packages without a download. Gives the lockfile of that. */
export const npxLockfiles = (
  { environment, projectFolders }: Surroundings,
  command: ReadonlyArray<string>,
): ReadonlyArray<string> => {
  const [program, words] = [programOf(command), ownWords(command).slice(1)]
  const isExec = program === "npm" && /^(exec|x)$/.test(words[0] ?? "")
  if (program !== "npx" && !isExec) return []
  const given = readArguments(words.slice(isExec ? 1 : 0), /^(-p|--package|--registry|--cache)$/, 1)
  const named = valuesOf(given, /^(-p|--package)$/)
  const packages = (named.length > 0 ? named : given.positional.slice(0, 1)).toSorted((a, b) =>
    a.localeCompare(b, "en"),
  )
  const folder = createHash("sha512").update(packages.join("\n")).digest("hex").slice(0, 16)
  const cache =
    valuesOf(given, /^--cache$/)[0] ??
    npmSettings(environment, projectFolders).get("cache") ??
    join(homeOf(environment), ".npm")
  return [join(cache, "_npx", folder, "package-lock.json")].filter(existsSync)
}
