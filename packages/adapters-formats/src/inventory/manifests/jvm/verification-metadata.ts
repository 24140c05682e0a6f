import { elementsAt, readXmlTree, type XmlNode } from "../../maven/xml-tree.ts"
import { type Entry, placed, release, unreadable } from "../../reader.ts"
import type { Manifest } from "../manifest.ts"
import { lockWithGradle, verificationFormat } from "./gradle.ts"

const toEntries = (component: XmlNode): ReadonlyArray<Entry> => {
  const { group, name, version } = component.attributes
  if (!group || !name) return [unreadable(`line ${component.line}`, "is a component without a group or a name")]
  return placed({ line: component.line }, release("Maven", `${group}:${name}`, version))
}

/** Trust in sources, documentation or metadata leaves no code out. */
const trustsCode = ({ attributes: { file = "" } }: XmlNode): boolean => !/sources|javadoc|src|pom|module/.test(file)

/** Gradle refuses what this file does not list, unless it is trusted by its name or by its signer's key. */
export const readVerificationMetadata = (text: string): Manifest => {
  const root = readXmlTree(text, "verification-metadata")
  const components = elementsAt(root, "components", "component")
  const trustsOthers =
    elementsAt(root, "configuration", "trusted-artifacts", "trust").some(trustsCode) ||
    elementsAt(root, "configuration", "trusted-keys", "trusted-key").length > 0
  const rest: Entry = {
    kind: "unchecked",
    name: "trusted artifacts",
    reason: "are not listed: Gradle takes them by their name or their signer's key",
    gap: "unread_dependencies",
    remedy: lockWithGradle,
  }
  const entries = [...components.flatMap(toEntries), ...(trustsOthers ? [rest] : [])]
  return {
    dependencies: [],
    isShared: true,
    ...(entries.length > 0 && { listing: { format: verificationFormat, text, entries } }),
  }
}
