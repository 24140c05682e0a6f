import type { Ecosystem } from "@glacis/domain/packages/ecosystem"

export const ecosystems: ReadonlyArray<Ecosystem> = [
  "npm",
  "PyPI",
  "Go",
  "crates.io",
  "Maven",
  "RubyGems",
  "NuGet",
  "Packagist",
  "Pub",
  "Hex",
  "SwiftURL",
]
