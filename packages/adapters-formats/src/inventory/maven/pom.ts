import { decodeText } from "@glacis/domain/kernel/decode-text"
import type { Artifact, DeclaredRepository } from "./repository.ts"
import { childOf, elementsAt, readXmlTree, textOf, type XmlNode } from "./xml-tree.ts"

export const maxPomBytes = 4 * 2 ** 20

/** A line of one of the project's own files. What a published POM says has no place. */
export interface Place {
  readonly file: string
  readonly line: number
}

/** The text of an element, before its properties are filled in. */
export interface Written {
  readonly text: string
  readonly place?: Place | undefined
}

export interface Declaration extends Artifact {
  readonly version: Written | undefined
  readonly type: string
  readonly classifier: string
  readonly scope: string | undefined
  readonly optional: string | undefined
  readonly exclusions: ReadonlyArray<Artifact>
  /** The line of its artifactId. */
  readonly place: Place | undefined
}

/** What both a POM and each of its profiles can hold. */
export interface Section {
  readonly properties: ReadonlyMap<string, Written>
  readonly dependencies: ReadonlyArray<Declaration>
  readonly managed: ReadonlyArray<Declaration>
  readonly modules: ReadonlyArray<string>
  readonly repositories: ReadonlyArray<DeclaredRepository>
}

export interface Profile extends Section {
  readonly id: string
  readonly activation: XmlNode | undefined
}

export interface PartialCoordinates {
  readonly group: string | undefined
  readonly artifact: string | undefined
  readonly version: string | undefined
}

/** One file as it is written. Its group and version are those of its parent if it has none. */
export interface Pom extends Section, PartialCoordinates {
  /** Absent for a published POM. */
  readonly file: string | undefined
  readonly packaging: string
  readonly parent:
    | (PartialCoordinates & { readonly relativePath: string; readonly place?: Place | undefined })
    | undefined
  readonly profiles: ReadonlyArray<Profile>
  readonly relocation: PartialCoordinates | undefined
}

const coordinatesIn = (node: XmlNode): PartialCoordinates => ({
  group: textOf(node, "groupId"),
  artifact: textOf(node, "artifactId"),
  version: textOf(node, "version"),
})

const artifactIn = (node: XmlNode): Artifact => ({
  group: textOf(node, "groupId") ?? "",
  artifact: textOf(node, "artifactId") ?? "",
})

const placeOf = (node: XmlNode, file: string | undefined): Place | undefined =>
  file === undefined ? undefined : { file, line: node.line }

const sectionIn = (node: XmlNode, file: string | undefined): Section => {
  const written = (element: XmlNode): Written => ({ text: element.text, place: placeOf(element, file) })
  const toDeclaration = (dependency: XmlNode): Declaration => {
    const version = childOf(dependency, "version")
    return {
      ...artifactIn(dependency),
      version: version?.text ? written(version) : undefined,
      type: textOf(dependency, "type") ?? "jar",
      classifier: textOf(dependency, "classifier") ?? "",
      scope: textOf(dependency, "scope"),
      optional: textOf(dependency, "optional"),
      exclusions: elementsAt(dependency, "exclusions", "exclusion").map(artifactIn),
      place: placeOf(childOf(dependency, "artifactId") ?? dependency, file),
    }
  }
  const isEnabled = (repository: XmlNode, kind: string) => textOf(childOf(repository, kind), "enabled") !== "false"
  return {
    properties: new Map(elementsAt(node, "properties", "*").map((property) => [property.name, written(property)])),
    dependencies: elementsAt(node, "dependencies", "dependency").map(toDeclaration),
    managed: elementsAt(node, "dependencyManagement", "dependencies", "dependency").map(toDeclaration),
    modules: [...elementsAt(node, "modules", "module"), ...elementsAt(node, "subprojects", "subproject")].map(
      ({ text }) => text,
    ),
    repositories: elementsAt(node, "repositories", "repository").map((repository) => ({
      id: textOf(repository, "id") ?? "",
      url: textOf(repository, "url") ?? "",
      hasReleases: isEnabled(repository, "releases"),
      hasSnapshots: isEnabled(repository, "snapshots"),
    })),
  }
}

/** Those of a POM or of settings.xml, which share their form. */
export const profilesIn = (root: XmlNode, file?: string): ReadonlyArray<Profile> =>
  elementsAt(root, "profiles", "profile").map((profile) => ({
    ...sectionIn(profile, file),
    id: textOf(profile, "id") ?? "default",
    activation: childOf(profile, "activation"),
  }))

export const pomText = (bytes: Uint8Array): string => decodeText(bytes).replace(/\r\n?/g, "\n")

/** Throws, with the cause, if the bytes are no POM. */
export const readPom = (bytes: Uint8Array, file?: string): Pom => {
  if (bytes.length > maxPomBytes) throw new Error(`it is larger than ${maxPomBytes / 2 ** 20} MiB`)
  const project = readXmlTree(pomText(bytes), "project")
  const [parent, own] = [childOf(project, "parent"), coordinatesIn(project)]
  const [relocation] = elementsAt(project, "distributionManagement", "relocation")
  return {
    ...sectionIn(project, file),
    file,
    group: own.group ?? textOf(parent, "groupId"),
    artifact: own.artifact,
    version: own.version ?? textOf(parent, "version"),
    packaging: textOf(project, "packaging") ?? "jar",
    parent: parent && {
      ...coordinatesIn(parent),
      relativePath: childOf(parent, "relativePath")?.text ?? "..",
      place: placeOf(childOf(parent, "version") ?? parent, file),
    },
    profiles: profilesIn(project, file),
    relocation: relocation && coordinatesIn(relocation),
  }
}

/** Declarations with the same key stand for the same file, in whatever version. */
export const managementKeyOf = ({ group, artifact, type, classifier }: Declaration): string =>
  `${group}:${artifact}:${type}:${classifier}`
