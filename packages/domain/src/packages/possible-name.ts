import type { Ecosystem, PackageKey } from "./ecosystem.ts"

/** Looser than the registries' present rules, which old packages break. */
const shapes: Readonly<Record<Ecosystem, RegExp>> = {
  npm: /^(@[^\s/@%:]+\/)?[^\s/@%:]+$/,
  PyPI: /^[a-z\d-]+$/,
  Go: /^[^\s@%:]+$/,
  "crates.io": /^[a-z\d-]+$/,
  Maven: /^[^\s/@%:]+:[^\s/@%:]+$/,
  RubyGems: /^[\w.-]+$/,
  NuGet: /^[^\s/@%:]+$/,
  Packagist: /^[^\s/@%:]+\/[^\s/@%:]+$/,
  Pub: /^\w+$/,
  Hex: /^([\w.-]+\/)?[\w.-]+$/,
  SwiftURL: /^[^\s@%:]+$/,
}

/** False for a normalised name that still holds a version, extras or URL escapes, or that lacks its group. */
export const isPossibleName = ({ ecosystem, name }: PackageKey): boolean => shapes[ecosystem].test(name)
