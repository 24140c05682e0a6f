import { DownloadVerifier } from "@glacis/domain/firewall/installs/locked-downloads"
import { Resolver } from "@glacis/domain/firewall/installs/resolver"
import { NotFound } from "@glacis/domain/kernel/errors"
import { Effect } from "effect"

/**
 * A registry with `{ name: { version: [[dependency, range]] } }`, oldest version first. Each file's hash is "good".
 * `asked` lists the names that it heard.
 */
export const fakeIndexes = (packages, ownRegistry) => {
  const asked = []
  const open = ({ name }) =>
    Effect.suspend(() => {
      asked.push(name)
      if (!packages[name]) return Effect.fail(new NotFound({ detail: "Not Found" }))
      const files = Object.keys(packages[name]).map((version) => ({ file: `${name}-${version}`, version }))
      const locate = (file) => ({ url: `https://registry.example/${file}`, integrity: "good" })
      return Effect.succeed({ files, listing: { releases: files }, locate, dependencies: packages[name] })
    })
  return { asked, open, ownRegistryOf: () => ownRegistry }
}

/** A range is `*` or one version. */
const fits = (version, { range }) => range === "*" || range.replace("==", "") === version

const resolver = {
  fits,
  pinned: ({ range }) => (range === "*" ? undefined : range.replace("==", "")),
  pick: ({ releases }, wanted) => releases.findLast(({ version }) => fits(version, wanted))?.version,
  dependenciesOf: ({ ecosystem }, { dependencies }, version) =>
    Effect.succeed({ listed: dependencies[version].map(([name, range]) => ({ ecosystem, name, range })) }),
}

const verifier = {
  matches: (_, file, integrity) => Effect.succeed(file.integrity === integrity),
  isPublicRegistry: (origin) => origin === "https://public.example",
}

export const runWithFakes = (effect) =>
  effect.pipe(
    Effect.provideService(Resolver, resolver),
    Effect.provideService(DownloadVerifier, verifier),
    Effect.runPromise,
  )
