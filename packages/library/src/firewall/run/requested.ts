import { readInstalls } from "@glacis/adapters-installers/command-lines/read-installs"
import type { Project } from "@glacis/adapters-installers/project/project"
import { ownWords, programOf } from "@glacis/adapters-installers/tools"
import { npmDependency } from "@glacis/adapters-upstream/firewall/proxy/dependencies"
import type { Dependency } from "@glacis/domain/firewall/installs/resolver"
import { isProxied } from "@glacis/domain/firewall/proxy/ecosystems"
import { addressedRelease } from "@glacis/domain/packages/download-address"
import { normaliseName } from "@glacis/domain/packages/ecosystem"
import { Effect } from "effect"
import { quote } from "shell-quote"
import { declaredIn } from "../../inventory/read-files.ts"

/** What the command and the project's manifests ask for. */
export const readRequested = Effect.fnUntraced(function* (project: Project, command: ReadonlyArray<string>) {
  const { tool, projectFolders } = project.surroundings
  const hasManifest = project.isOnProject && tool !== "uv" && tool !== "poetry"
  // The tool itself says what is wrong with a manifest.
  const read = (folder: string) => Effect.orElseSucceed(declaredIn(folder), () => [])
  const declared = hasManifest ? (yield* Effect.forEach(projectFolders, read)).flat() : []
  const { installs } = readInstalls(quote([programOf(command), ...ownWords(command).slice(1)]))
  const named = installs.flatMap((install): ReadonlyArray<Dependency> => {
    if (install.kind !== "package" || !isProxied(install.ecosystem)) return []
    const { ecosystem, name, range, extras } = install
    return [{ ecosystem, name: normaliseName(ecosystem, name), range, extras }]
  })
  const others = declared.filter(([name]) => !named.some((each) => each.name === name))
  return {
    dependencies: [...named, ...others.map(([name, specifier]) => npmDependency(name, specifier))],
    /** Asked for by the address of a registry's download, which the tool fetches past any proxy. */
    addressed: [...project.positional, ...declared.map(([, specifier]) => specifier)].flatMap(
      (text) => addressedRelease(text) ?? [],
    ),
  }
})
