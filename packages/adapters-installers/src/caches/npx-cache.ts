import { createHash } from "node:crypto"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { readArguments, valuesOf } from "../command-lines/install.ts"
import { npmSettings } from "../npm/npm-config.ts"
import type { Surroundings } from "../settings/sources.ts"
import { homeOf } from "../settings/user-files.ts"
import { ownWords, programOf } from "../tools.ts"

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
