import { maybe, maybeList } from "@glacis/domain/kernel/lenient"
import { Schema } from "effect"
import { scopeOfGroups } from "../group-scope.ts"
import { listAt, textAt, textsAt } from "../manifests/document.ts"
import type { Position } from "../positions/position.ts"
import type { Entry } from "../reader.ts"
import { type Component, componentEntries } from "./sbom-component.ts"

const Text = maybe(Schema.String)

const decodeComponent = Schema.decodeUnknownSync(
  Schema.Struct({
    type: Text,
    name: Text,
    version: Text,
    purl: Text,
    "bom-ref": Text,
    externalReferences: maybeList(Schema.Struct({ type: Text, url: Text })),
    properties: maybeList(Schema.Struct({ name: Text, value: Schema.optional(Schema.Unknown) })),
    components: maybeList(Schema.Unknown),
  }),
)

const decodeBom = Schema.decodeUnknownSync(
  Schema.Struct({
    bomFormat: Schema.Literal("CycloneDX"),
    metadata: maybe(Schema.Struct({ component: Schema.optional(Schema.Unknown) })),
    components: maybeList(Schema.Unknown),
  }),
)

const developmentFlag = /^cdx:(npm:package:development|composer:package:isDevRequirement)$/
const groupProperty = /^cdx:(poetry:group|pipenv:category)$/

/** A generator's own property comes first, since some call every component "required". "optional" says nothing. */
const scopeOf = (scope: string | undefined, valuesOf: (name: RegExp) => ReadonlyArray<string>): boolean | undefined => {
  if (valuesOf(developmentFlag).includes("true")) return true
  return (
    scopeOfGroups(valuesOf(groupProperty)) ?? (scope === "excluded" ? true : scope === "required" ? false : undefined)
  )
}

const toComponent = (raw: unknown, position: Position | undefined, isRoot: boolean) => {
  const { type, name, version, purl, externalReferences, properties, ...rest } = decodeComponent(raw)
  const valuesOf = (pattern: RegExp): ReadonlyArray<string> =>
    (properties ?? []).flatMap((property) => (pattern.test(property.name ?? "") ? (textAt(property.value) ?? []) : []))
  const component: Component = {
    type,
    name,
    version,
    purl: purl || (rest["bom-ref"]?.startsWith("pkg:") ? rest["bom-ref"] : undefined),
    address: externalReferences?.find((reference) => reference.type === "distribution")?.url,
    isRoot,
    isPrivate: isRoot && valuesOf(/^cdx:npm:package:private$/).includes("true"),
    isProject: !purl && valuesOf(/^glacis:project$/).includes("true"),
    node: {
      id: rest["bom-ref"] ?? undefined,
      line: (position?.at("name") ?? position)?.line,
      direct: valuesOf(/^glacis:direct$/).map((value) => value === "true")[0],
      dev: scopeOf(textAt(raw, "scope"), valuesOf),
      digests: listAt(raw, "hashes").flatMap((hash) => {
        const [algorithm, hex] = [textAt(hash, "alg"), textAt(hash, "content")]
        return algorithm && hex ? `${algorithm.toLowerCase().replace(/^sha-/, "sha")}:${hex}` : []
      }),
      licenses: listAt(raw, "licenses").flatMap(
        (choice) =>
          textAt(choice, "expression") ?? textAt(choice, "license", "id") ?? textAt(choice, "license", "name") ?? [],
      ),
    },
  }
  return { component, nested: rest.components ?? [], hasFlag: valuesOf(developmentFlag).length > 0 }
}

/** Reads a BOM in the shape that it has in JSON. */
export const readBom = (document: unknown, positions: Position | undefined): ReadonlyArray<Entry> => {
  const { metadata, components } = decodeBom(document)
  const partsOf = (list: ReadonlyArray<unknown>, owner: Position | undefined) =>
    list.map((raw, rank) => ({ raw, position: owner?.at("components")?.at(rank), isRoot: false }))
  const root = { raw: metadata?.component, position: positions?.at("metadata")?.at("component"), isRoot: true }
  const pending = [...(root.raw ? [root] : []), ...partsOf(components ?? [], positions)]
  const found: Array<Component> = []
  let flagsDevelopment = false
  for (const { raw, position, isRoot } of pending) {
    const { component, nested, hasFlag } = toComponent(raw, position, isRoot)
    found.push(component)
    flagsDevelopment ||= hasFlag
    for (const part of partsOf(nested, position)) pending.push(part)
  }
  const relations = listAt(document, "dependencies").flatMap((dependent) =>
    textsAt(dependent, "dependsOn").map((to) => ({ from: textAt(dependent, "ref") ?? "", to })),
  )
  // A generator that flags what is for development leaves the rest unmarked.
  const withDefault = (each: Component): Component => ({ ...each, node: { ...each.node, dev: each.node.dev ?? false } })
  return componentEntries(flagsDevelopment ? found.map(withDefault) : found, relations)
}
