import { Result } from "effect"
import { compareText } from "../kernel/text.ts"
import { conventions, findEcosystem, type PackageRef } from "./ecosystem.ts"

// General purl libraries fold the case of npm and Go names, which would miss advisories for `JSONStream`.

/** The decoded parts of a package URL. */
export interface Purl {
  readonly type: string
  readonly namespace: string | null
  readonly name: string
  readonly version: string | null
  readonly qualifiers: Readonly<Record<string, string>> | null
  readonly subpath: string | null
}

export const maxPurlLength = 2048

const shape = /^pkg:\/*(?<type>[a-z][a-z\d.+-]*)\/(?<path>[^?#]*)(?:\?(?<query>[^#]*))?(?:#(?<subpath>.*))?$/i

const needsNamespace = new Set(["maven", "composer", "swift"])

const segmentsOf = (path: string): Array<string> =>
  path
    .split("/")
    .filter((segment) => segment !== "")
    .map(decodeURIComponent)

/**
 * As the purl test suite requires, a capital inside a key is lower-cased, but a leading capital is left to be refused.
 */
const qualifiersOf = (query: string): Purl["qualifiers"] => {
  const pairs = query.split("&").flatMap((pair) => {
    const [, key = "", value = ""] = /^([^=]*)=(.*)$/.exec(pair) ?? []
    return value === ""
      ? []
      : [[key.replace(/(?<=.)[A-Z]/g, (capital) => capital.toLowerCase()), decodeURIComponent(value)] as const]
  })
  return pairs.length === 0 ? null : Object.fromEntries(pairs)
}

const spell = (type: string, segment: string): string => {
  if (type === "pypi") return segment.toLowerCase().replaceAll("_", "-")
  return type === "composer" ? segment.toLowerCase() : segment
}

const split = (parts: Readonly<Record<string, string | undefined>>): Purl => {
  const { path = "", query = "", subpath = "" } = parts
  const type = parts.type?.toLowerCase() ?? ""
  // An `@` that opens the path is npm's scope mark, which people often leave unescaped.
  const at = path.lastIndexOf("@")
  const hasVersion = path.slice(0, Math.max(at, 0)).replaceAll("/", "") !== ""
  const segments = segmentsOf(hasVersion ? path.slice(0, at) : path).map((segment) => spell(type, segment))
  return {
    type,
    name: hasVersion && path[at - 1] === "/" ? "" : (segments.pop() ?? ""),
    namespace: segments.join("/") || null,
    version: (hasVersion && decodeURIComponent(path.slice(at + 1))) || null,
    qualifiers: qualifiersOf(query),
    subpath:
      segmentsOf(subpath)
        .filter((segment) => segment !== "." && segment !== "..")
        .join("/") || null,
  }
}

const faultOf = (purl: Purl): string | undefined => {
  if (purl.name === "") return "it has no name"
  if (/[\p{Cc}\p{Surrogate}]/u.test(`${purl.namespace}/${purl.name}@${purl.version}`)) {
    return "it has a character that is not text"
  }
  if (purl.namespace === null && needsNamespace.has(purl.type)) return `a ${purl.type} purl needs a namespace`
  const badKey = Object.keys(purl.qualifiers ?? {}).find((key) => !/^[a-z][\w.-]*$/.test(key))
  return badKey === undefined ? undefined : `"${badKey}" is no qualifier key`
}

/** Fails with the reason why the text is no package URL. */
export const parsePurl = (text: string): Result.Result<Purl, string> => {
  if (text.length > maxPurlLength) return Result.fail(`it is longer than ${maxPurlLength} characters`)
  const parts = shape.exec(text.trim())?.groups
  if (parts === undefined) return Result.fail("it does not have the form pkg:type/name@version")
  return Result.flatMap(Result.try({ try: () => split(parts), catch: () => "it has a bad % escape" }), (purl) => {
    const fault = faultOf(purl)
    return fault === undefined ? Result.succeed(purl) : Result.fail(fault)
  })
}

const encode = (text: string): string => encodeURIComponent(text.toWellFormed()).replaceAll("%3A", ":")

const encodePath = (path: string): string => path.split("/").filter(Boolean).map(encode).join("/")

/** Writes a package URL in its canonical form. */
export const formatPurl = ({ type, namespace, name, version, qualifiers, subpath }: Purl): string => {
  const query = Object.entries(qualifiers ?? {})
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, value]) => `${key}=${encode(value)}`)
    .join("&")
  return [
    `pkg:${type}/`,
    namespace ? `${encodePath(spell(type, namespace))}/` : "",
    encode(spell(type, name)),
    version ? `@${encode(version)}` : "",
    query ? `?${query}` : "",
    subpath ? `#${encodePath(subpath)}` : "",
  ].join("")
}

/** The package that a purl names. Its version is empty when the purl has none. */
export const packageOfPurl = ({ type, namespace, name, version }: Purl): PackageRef => ({
  ecosystem: findEcosystem(type) ?? type,
  name: namespace === null ? name : `${namespace}${type === "maven" ? ":" : "/"}${name}`,
  version: version ?? "",
})

/** The package URL of a release, or of the package if the version is empty. */
export const purlOfPackage = ({ ecosystem, name, version }: PackageRef): string => {
  const known = findEcosystem(ecosystem)
  const cut = name.lastIndexOf(known === "Maven" ? ":" : "/")
  return formatPurl({
    type: known === undefined ? ecosystem.toLowerCase() : conventions[known].purlType,
    namespace: cut < 0 ? null : name.slice(0, cut),
    name: name.slice(cut + 1),
    version: known === "Go" && name !== "stdlib" ? version.replace(/^(?=\d)/, "v") : version,
    qualifiers: null,
    subpath: null,
  })
}
