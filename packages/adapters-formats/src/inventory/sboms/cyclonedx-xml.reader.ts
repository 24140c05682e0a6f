import { opensAsBom } from "../lockfile-limits.ts"
import { childOf, elementsAt, readXmlTree, textOf, type XmlNode } from "../maven/xml-tree.ts"
import type { Position } from "../positions/position.ts"
import type { Reader } from "../reader.ts"
import { readBom } from "./cyclonedx-document.ts"

/** Some generators give CycloneDX's namespace a prefix, as all do for the graph before version 1.2. */
const withoutPrefixes = (node: XmlNode): XmlNode => ({
  ...node,
  name: node.name.slice(node.name.indexOf(":") + 1),
  children: node.children.map(withoutPrefixes),
})

const toComponent = (element: XmlNode): object => ({
  type: element.attributes.type,
  "bom-ref": element.attributes["bom-ref"],
  name: textOf(element, "name"),
  version: textOf(element, "version"),
  purl: textOf(element, "purl"),
  scope: textOf(element, "scope"),
  hashes: elementsAt(element, "hashes", "hash").map(({ attributes, text }) => ({ alg: attributes.alg, content: text })),
  licenses: elementsAt(element, "licenses", "*").map((choice) =>
    choice.name === "expression"
      ? { expression: choice.text }
      : { license: { id: textOf(choice, "id"), name: textOf(choice, "name") } },
  ),
  externalReferences: elementsAt(element, "externalReferences", "reference").map((reference) => ({
    type: reference.attributes.type,
    url: textOf(reference, "url"),
  })),
  properties: elementsAt(element, "properties", "property").map(({ attributes, text }) => ({
    name: attributes.name,
    value: text,
  })),
  components: elementsAt(element, "components", "component").map(toComponent),
})

const toDependencies = (element: XmlNode): ReadonlyArray<object> => {
  const below = elementsAt(element, "dependency")
  const own = { ref: element.attributes.ref, dependsOn: below.map(({ attributes }) => attributes.ref) }
  return below.length === 0 ? [] : [own, ...below.flatMap(toDependencies)]
}

const positionOf = (element: XmlNode): Position => {
  let members: ReadonlyMap<string | number, Position> | undefined
  const readMembers = () =>
    new Map<string | number, Position>([
      ...elementsAt(element, "component").map(positionOf).entries(),
      ...element.children.map((child) => [child.name, positionOf(child)] as const),
    ])
  return {
    line: element.line,
    at: (key) => {
      members ??= readMembers()
      return members.get(key)
    },
  }
}

export const cyclonedxXml: Reader = {
  format: "CycloneDX XML",
  paths: /((^|[/._-])s?bom|\.cdx|cyclonedx)\.xml$/i,
  entryMark: /<(?:\w+:)?component[\s>]/,
  needsMarker: true,
  recognises: ({ text }) => opensAsBom(text),
  // A bill of materials for hardware, or a Maven BOM, has the same name.
  isForeign: ({ text }) => /^\s*<(?!!doctype html|html)/i.test(text) && /<\/\w+>|\/>/.test(text),
  read: ({ text }) => {
    const bom = withoutPrefixes(readXmlTree(text, /<((?:\w+:)?bom)\s/.exec(text)?.[1] ?? "bom"))
    const root = childOf(childOf(bom, "metadata"), "component")
    const document = {
      bomFormat: "CycloneDX",
      metadata: { component: root && toComponent(root) },
      components: elementsAt(bom, "components", "component").map(toComponent),
      dependencies: elementsAt(bom, "dependencies", "dependency").flatMap(toDependencies),
    }
    return readBom(document, positionOf(bom))
  },
}
