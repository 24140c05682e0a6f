import { posix } from "node:path"
import { type XmlElement, xmlElements } from "../manifests/xml-elements.ts"

interface Statement {
  readonly line: number
  /** Conditions are not evaluated, so such a statement may or may not take effect. */
  readonly isConditional: boolean
}

export interface Property extends Statement {
  readonly kind: "property"
  /** In lower case, as MSBuild ignores it. */
  readonly name: string
  readonly value: string
}

export interface Import extends Statement {
  readonly kind: "import"
  readonly path: string
}

export interface PackageItem extends Statement {
  /** A reference asks for a package. The others only set its version: centrally, or on an earlier reference. */
  readonly kind: "reference" | "version" | "update"
  readonly name: string
  readonly version: string | undefined
  /** It is left out when the project is published. */
  readonly isForBuild: boolean
}

export type MsbuildStatement = Property | Import | PackageItem

const hasCondition = ({ path, values, outer }: XmlElement): boolean =>
  /\/(Choose|Target)\//.test(path) || [values, ...outer].some((each) => each.has("condition"))

const statementsOf = (element: XmlElement): ReadonlyArray<MsbuildStatement> => {
  const { path, values, line, text } = element
  const tag = posix.basename(path).toLowerCase()
  const statement = { line, isConditional: hasCondition(element) }
  if (/\/PropertyGroup\/[^/]+$/.test(path)) return [{ ...statement, kind: "property", name: tag, value: text }]
  if (tag === "import") return [{ ...statement, kind: "import", path: values.get("project") ?? "" }]
  if (!/^((global)?packagereference|packageversion)$/.test(tag)) return []
  const names = values.get("include") ?? values.get("update") ?? ""
  const isPrivate = values.get("privateassets")?.toLowerCase() === "all" || tag === "globalpackagereference"
  return (names.match(/[^;\s][^;]*/g) ?? []).map((name) => ({
    ...statement,
    kind: tag === "packageversion" ? "version" : values.has("include") ? "reference" : "update",
    name: name.trim(),
    version: values.get("versionoverride") ?? values.get("version"),
    isForBuild: isPrivate && values.get("publish")?.toLowerCase() !== "true",
  }))
}

/** What a project file, or one that it imports, says about packages, in the file's order. */
export const readMsbuildFile = (text: string): ReadonlyArray<MsbuildStatement> =>
  xmlElements(text, /./).flatMap(statementsOf)
