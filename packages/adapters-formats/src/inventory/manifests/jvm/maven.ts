import { posix } from "node:path"
import type { CatalogEntry, Manifest } from "../manifest.ts"
import { type XmlElement, xmlElements } from "../xml-elements.ts"
import { strictly } from "./jvm-versions.ts"

const nameOf = (values: XmlElement["values"] | undefined, inheritedGroup?: string): string =>
  `${values?.get("groupid") ?? inheritedGroup}:${values?.get("artifactid")}`

const toEntry = ({ path, values }: XmlElement): CatalogEntry => {
  const [name, written] = [nameOf(values), values.get("version")]
  // SBOMs leave out what only tests need.
  const isConditional = path.includes("profile") || name.includes("${") || values.get("scope") === "test"
  return { name, catalogKey: name, isConditional, ...(written && { wanted: { written, read: strictly } }) }
}

export const readPom = (text: string): Manifest => {
  const elements = xmlElements(text, /./)
  const at = (place: string): ReadonlyArray<XmlElement> => {
    const paths = new RegExp(`^project(/profiles/profile)?${place}$`)
    return elements.filter(({ path }) => paths.test(path))
  }
  const [project, parent] = ["project", "project/parent"].map(
    (own) => elements.find(({ path }) => path === own)?.values,
  )
  const managed = at("/dependencyManagement/dependencies/dependency").map(toEntry)
  return {
    name: nameOf(project, parent?.get("groupid")),
    parent: parent && nameOf(parent),
    dependencies: at("/dependencies/dependency")
      .map(toEntry)
      .map((entry) => (entry.wanted ? { ...entry, catalogKey: undefined } : entry)),
    catalog: managed,
    pins: managed.filter(({ isConditional }) => !isConditional),
    variables: at("/properties/[^/]+").map(({ path, outer }) => {
      const name = posix.basename(path)
      return [name, outer.at(-1)?.get(name.toLowerCase()) ?? ""]
    }),
    // A module inherits the dependencies of its parent, which may be in no file here.
    hasUnnamed: parent !== undefined && project?.get("packaging") !== "pom",
  }
}
