import { type Need, NotInCatalogue, type ReleaseCatalogue } from "@glacis/domain/inventory/fix/catalogue"
import { Effect } from "effect"
import type { FetchText } from "./fetch-text.ts"

/** Module proxies may keep their files where letter case is lost. */
const escaped = (text: string): string => text.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`)

const isModulePath = (name: string): boolean => /^[a-z\d][\w~-]*(\.[\w~-]+)+(\/[\w~-][\w.~-]*)*$/.test(name)

/** An indirect requirement raises a module that the project has, but need not bring one that it has not. */
export const readGoRequirements = (goMod: string): ReadonlyArray<Need> => {
  let block: string | undefined
  return goMod.split("\n").flatMap((line) => {
    const words = line.replace(/\/\/.*/, "").match(/[()]|[^\s()"]+/g) ?? []
    if (words.at(-1) === "(" || words[0] === ")") block = words[0] === ")" ? undefined : words[0]
    const [verb, name, version] = block === undefined ? words : [block, ...words]
    return verb === "require" && name && version?.startsWith("v")
      ? [{ name, range: `>=${version.slice(1)}`, optional: line.includes("// indirect") }]
      : []
  })
}

/** A Go module proxy. Versions are without their `v`, as advisories have them. */
export const goCatalogue = (fetchText: FetchText): ReleaseCatalogue => {
  const get = (name: string, file: string) =>
    isModulePath(name) && /^[\w.+-]+$/.test(file)
      ? fetchText(name, `${escaped(name)}/@v/${escaped(file)}`)
      : Effect.fail(new NotInCatalogue({ detail: `no module proxy lists ${name}` }))
  return {
    versionsOf: (name) =>
      Effect.map(get(name, "list"), (text) =>
        Array.from(text.matchAll(/^v(\S+)/gm), ([, version = ""]) => ({ version })),
      ),
    metadataOf: ({ name, version }) =>
      Effect.map(get(name, `v${version}.mod`), (text) => ({ needs: readGoRequirements(text) })),
  }
}
