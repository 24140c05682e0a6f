const element = (name, content) => (content === undefined ? "" : `<${name}>${content}</${name}>`)

export const elements = (fields) =>
  Object.entries(fields)
    .map(([name, content]) => element(name, content))
    .join("")

/** `artifact:version` is in the group `g`. */
const coordinatesOf = (id) => {
  const parts = id.split(":")
  const [groupId, artifactId, version] = parts.length === 3 ? parts : ["g", ...parts]
  return { groupId, artifactId, version: version || undefined }
}

export const property = (name) => `$\{${name}}`

export const dependency = (id, { exclusions, ...rest } = {}) => {
  const excluded = exclusions?.map((name) => element("exclusion", elements(coordinatesOf(name)))).join("")
  return element("dependency", elements({ ...coordinatesOf(id), ...rest, exclusions: excluded }))
}

export const bomImport = (id) => dependency(id, { type: "pom", scope: "import" })

const listOf = (dependencies) =>
  element(
    "dependencies",
    `\n${dependencies.map((each) => (each.startsWith("<") ? each : dependency(each))).join("\n")}\n`,
  )

/** What a POM and a profile share. Each dependency and property has a line of its own. */
export const section = ({ properties, dependencies, managed, modules, profiles, ...rest }) =>
  [
    elements(rest),
    modules && element("modules", modules.map((name) => element("module", name)).join("")),
    properties && element("properties", `\n${elements(properties).replace(/(<\/[^>]+>)/g, "$1\n")}`),
    managed && element("dependencyManagement", listOf(managed)),
    dependencies && listOf(dependencies),
    profiles && element("profiles", profiles.map((profile) => element("profile", section(profile))).join("\n")),
  ]
    .filter(Boolean)
    .join("\n")

export const pom = (id, { parent, relativePath, relocation, ...rest } = {}) =>
  `<project>${elements({
    modelVersion: "4.0.0",
    parent: parent && elements({ ...coordinatesOf(parent), relativePath }),
    ...coordinatesOf(id),
    distributionManagement: relocation && element("relocation", elements(coordinatesOf(relocation))),
  })}\n${section(rest)}\n</project>\n`

/** The files of a repository, from the parts of each POM by its id. An array stands for the dependencies. */
export const repositoryFiles = (published, metadataName = "maven-metadata-local.xml") => {
  const [files, versions] = [{}, {}]
  for (const [id, parts] of Object.entries(published)) {
    const { groupId, artifactId, version } = coordinatesOf(id)
    const folder = `${groupId.replaceAll(".", "/")}/${artifactId}`
    files[`${folder}/${version}/${artifactId}-${version}.pom`] = pom(
      id,
      Array.isArray(parts) ? { dependencies: parts } : parts,
    )
    versions[folder] = (versions[folder] ?? "") + element("version", version)
    files[`${folder}/${metadataName}`] = element(
      "metadata",
      element("versioning", element("versions", versions[folder])),
    )
  }
  return files
}
