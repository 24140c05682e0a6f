/** Guava and others publish each release once for each platform. */
const flavourOf = (version: string): string | undefined => /[.-](android|jre\d*)$/.exec(version)?.[1]

/** Whether a project on `from` can take `to`. Releases from before a package had flavours were for the JRE. */
export const keepsFlavour = (from: string, to: string): boolean => {
  const flavour = flavourOf(to)
  return flavour === undefined || flavour === (flavourOf(from) ?? "jre")
}

/** An advisory names the lower of a release's two flavours as the fix, and means both. */
export const withTwinFlavour = (version: string): ReadonlyArray<string> =>
  version.endsWith("-android") ? [version, version.replace(/android$/, "jre")] : [version]

/** Those that keep the flavour, or all if none does, as when a package is new to a project and has no plain release. */
export const inFlavourOf = (from: string, versions: ReadonlyArray<string>): ReadonlyArray<string> => {
  const kept = versions.filter((version) => keepsFlavour(from, version))
  return kept.length > 0 ? kept : versions
}
