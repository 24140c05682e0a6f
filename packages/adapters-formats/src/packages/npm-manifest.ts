import { Predicate, Result } from "effect"
import { isAddress, splitSpecifier } from "./npm-specifier.ts"
import type { Content } from "./reader.ts"

/** The package.json beside a lockfile, if it is at hand and can be read. */
export const manifestBeside = ({ companion }: Content): Readonly<Record<string, unknown>> | undefined => {
  const text = companion("package.json")
  const manifest = text && Result.getOrUndefined(Result.try((): unknown => JSON.parse(text)))
  return Predicate.isObject(manifest) ? manifest : undefined
}

const sections = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies", "overrides"]

/** The names that a manifest, or a lockfile's copy of one, asks for by git, URL or path. */
export const namesAskedByAddress = (manifest: unknown): ReadonlyArray<string> => {
  if (!Predicate.isObject(manifest)) return []
  const names: Array<string> = []
  const pending = sections.map((section): readonly [string, unknown] => [section, manifest[section]])
  for (const [key, value] of pending) {
    if (Predicate.isString(value) && isAddress(value)) names.push(splitSpecifier(key)[0])
    if (!Predicate.isObject(value)) continue
    // Overrides nest, and "." stands for the package that holds it.
    for (const [inner, specifier] of Object.entries(value)) pending.push([inner === "." ? key : inner, specifier])
  }
  return names
}
