import { conventions, Ecosystem, findEcosystem } from "./ecosystem.ts"

const otherNames: Readonly<Record<Ecosystem, string>> = {
  npm: "node nodejs npmjs javascript yarn pnpm bun",
  PyPI: "pip pipy python poetry uv",
  Go: "gomod gomodules",
  "crates.io": "rust crate crates cratesio",
  Maven: "java gradle mvn",
  RubyGems: "ruby gems bundler",
  NuGet: "dotnet net",
  Packagist: "php",
  Pub: "dart flutter pubdev",
  Hex: "elixir erlang mix hexpm",
  SwiftURL: "swiftpm spm",
}

const byOtherName = new Map(
  Object.entries(otherNames).flatMap(([ecosystem, names]) => names.split(" ").map((name) => [name, ecosystem])),
)

/** The purl types and OSV ecosystems that Glacis has no feed for, by their letters. */
const withoutFeed = new Set(
  `agentskill almalinux alpaquita alpine alpm android apk bazel bioconductor bitbucket bitnami chainguard cocoapods
  conan conda cpan cran deb debian docker generic ghc git github githubactions hackage huggingface julia linux
  luarocks mageia minimos mlflow oci opam openeuler opensuse openvsx ossfuzz otp photonos qpkg redhat rockylinux
  rpm suse swid ubuntu vscode vscodeextension wolfi yocto`.split(/\s+/),
)

// OSV names a distribution's release after a colon, as in Debian:12.
const lettersOf = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/:.*|[^a-z]/g, "")

/** Whether this is a real ecosystem, such as `Debian:12`, that Glacis has no feed for. */
export const lacksFeed = (name: string): boolean => withoutFeed.has(lettersOf(name))

const withOneDropped = (word: string): ReadonlyArray<string> => [
  word,
  ...Array.from(word, (_, at) => word.slice(0, at) + word.slice(at + 1)),
]

/**
 * Ecosystems by near-miss key. Two words with a key in common differ by one letter added, left out, changed or moved.
 * "Go" is too short to take part.
 */
const byNearMiss = new Map(
  Ecosystem.literals
    .flatMap((ecosystem) => [ecosystem, conventions[ecosystem].purlType].map((name) => ({ ecosystem, name })))
    .filter(({ name }) => name !== "Go")
    .flatMap(({ ecosystem, name }) => withOneDropped(lettersOf(name)).map((miss) => [miss, ecosystem] as const)),
)

/**
 * The error message for an ecosystem that is misspelt, named after its tool or language, or has stray punctuation,
 * since a policy would silently match nothing with it. A real ecosystem that Glacis has no feed for is accepted.
 */
export const misnamedEcosystem = (name: string): string | undefined => {
  const letters = lettersOf(name)
  if (findEcosystem(name) !== undefined || lacksFeed(name)) return undefined
  const [nearMiss] = withOneDropped(letters).flatMap((miss) => byNearMiss.get(miss) ?? [])
  const meant = findEcosystem(letters) ?? byOtherName.get(letters) ?? nearMiss
  return meant && `Expected ${meant}. Under this name, it would match none of its packages.`
}

/** The message for a name that neither OSV nor package URLs have. */
export const unheardOfEcosystem = (name: string): string | undefined =>
  findEcosystem(name) !== undefined || lacksFeed(name)
    ? undefined
    : `No ecosystem is called "${name}". Expected ${Ecosystem.literals.join(", ")}, another purl type, or none for all.`
