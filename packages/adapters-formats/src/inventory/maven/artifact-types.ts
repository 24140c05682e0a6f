import type { Declaration } from "./pom.ts"

/** The types that are jars, with the classifier that each implies. */
const jars = new Map([
  ["test-jar", "tests"],
  ["ejb-client", "client"],
  ["java-source", "sources"],
  ["javadoc", "javadoc"],
  ["maven-plugin", ""],
  ["ejb", ""],
  ["bundle", ""],
])

export const fileOf = ({
  type,
  classifier,
}: Declaration): { readonly extension: string; readonly classifier: string } => ({
  extension: jars.has(type) ? "jar" : type,
  classifier: classifier || (jars.get(type) ?? ""),
})

/** A class path holds one version for each key. */
export const conflictKeyOf = (declaration: Declaration): string => {
  const { extension, classifier } = fileOf(declaration)
  return `${declaration.group}:${declaration.artifact}:${extension}:${classifier}`
}

/** Such an archive holds its dependencies, so Maven puts none of them on the class path. */
export const bundlesDependencies = ({ type }: Declaration): boolean => /^(war|ear|rar|par)$/.test(type)
