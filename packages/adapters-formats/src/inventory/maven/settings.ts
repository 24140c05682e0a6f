import { type Profile, profilesIn } from "./pom.ts"
import { childOf, elementsAt, readXmlTree, textOf, type XmlNode } from "./xml-tree.ts"

export interface Mirror {
  readonly id: string
  readonly url: string
  readonly mirrorOf: string
  readonly isBlocked: boolean
}

/** What Glacis takes from settings.xml. */
export interface MavenSettings {
  readonly localRepository: string | undefined
  readonly isOffline: boolean
  readonly mirrors: ReadonlyArray<Mirror>
  /** The headers that carry each server's credentials, by its id. */
  readonly credentials: ReadonlyMap<string, Readonly<Record<string, string>>>
  readonly profiles: ReadonlyArray<Profile>
  readonly activeProfiles: ReadonlyArray<string>
}

/** Only Maven's master password opens it, and sent as it stands it could lock the account. */
const isEncrypted = (password: string): boolean => /(^|[^\\$])\{.+[^\\]\}/.test(password)

const headersOf = (server: XmlNode): Readonly<Record<string, string>> => {
  const [user, password = ""] = [textOf(server, "username"), textOf(server, "password")]
  const headers = elementsAt(server, "configuration", "httpHeaders", "property").map((header) => [
    textOf(header, "name")?.toLowerCase() ?? "",
    textOf(header, "value") ?? "",
  ])
  return {
    ...(user !== undefined &&
      !isEncrypted(password) && { authorization: `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}` }),
    ...Object.fromEntries(headers),
  }
}

/**
 * Reads the user's file and then the installation's, of which the first outranks the second. `propertyOf` gives what
 * `${…}` stands for. Throws, naming the file, if one is broken.
 */
export const readSettings = (
  files: ReadonlyArray<{ readonly path: string; readonly text: string }>,
  propertyOf: (name: string) => string | undefined,
): MavenSettings => {
  const filled = (node: XmlNode): XmlNode => ({
    ...node,
    text: node.text.replace(/\$\{([^${}]+)\}/g, (whole, name: string) => propertyOf(name) ?? whole),
    children: node.children.map(filled),
  })
  const roots = files.map(({ path, text }) => {
    try {
      return filled(readXmlTree(text, "settings"))
    } catch (error) {
      throw new Error(`${path} cannot be parsed (${error instanceof Error ? error.message : error})`)
    }
  })
  const all = (...path: ReadonlyArray<string>) => roots.flatMap((root) => elementsAt(root, ...path))
  return {
    localRepository: all("localRepository").find(({ text }) => text !== "")?.text,
    isOffline: childOf(roots[0], "offline")?.text === "true",
    mirrors: all("mirrors", "mirror").map((mirror) => ({
      id: textOf(mirror, "id") ?? "default",
      url: textOf(mirror, "url") ?? "",
      mirrorOf: textOf(mirror, "mirrorOf") ?? "",
      isBlocked: textOf(mirror, "blocked") === "true",
    })),
    credentials: new Map(
      all("servers", "server")
        .toReversed()
        .map((server) => [textOf(server, "id") ?? "default", headersOf(server)]),
    ),
    profiles: roots.toReversed().flatMap((root) => profilesIn(root)),
    activeProfiles: all("activeProfiles", "*").map(({ text }) => text),
  }
}
