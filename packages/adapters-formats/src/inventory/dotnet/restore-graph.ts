import { posix } from "node:path"
import { Array as Arrays } from "effect"
import { type Entry, type Link, local, type Neighbours, placed, release } from "../reader.ts"
import { packageReferencesOf } from "./package-references.ts"

type Asked = readonly [name: string, range: string | undefined]

/** What a restore chose under one name, for one target framework. */
export interface Library {
  readonly target: string
  readonly name: string
  readonly version: string | undefined
  /** Another project of the same solution. */
  readonly isProject: boolean
  readonly line: number | undefined
  /** SHA-512, in base64. */
  readonly hash: string | undefined
  readonly dependencies: ReadonlyArray<Asked>
}

const idOf = (target: string, name: string): string => `${target} ${name.toLowerCase()}`

/** A target for one runtime, as in `net8.0/linux-x64`, may list only what differs from its framework's. */
const frameworkOf = (target: string): string => target.split("/")[0] ?? target

export const linkTo = (target: string, [name, range]: Asked): Link => ({
  id: idOf(frameworkOf(target), name),
  name,
  range,
})

export const libraryEntries = ({
  target,
  name,
  version,
  isProject,
  line,
  hash,
  dependencies,
}: Library): ReadonlyArray<Entry> => {
  const node = {
    id: idOf(frameworkOf(target), name),
    line,
    dependencies: dependencies.map((asked) => linkTo(target, asked)),
  }
  return isProject
    ? [local(name), { kind: "project", ecosystem: "NuGet", name, version, node }]
    : placed({ ...node, digests: hash ? [`sha512-${hash}`] : undefined }, release("NuGet", name, version))
}

/** The project that was restored. Only its project file has the lines of its references, and tells their scope. */
export const restoredProject = (
  neighbours: Neighbours,
  file: string | undefined,
  links: ReadonlyArray<Link>,
): Entry => {
  const text = file === undefined ? undefined : neighbours.companion(file)
  const references = Arrays.groupBy(
    file === undefined || text === undefined ? [] : packageReferencesOf(neighbours, file, text),
    ({ name }) => `:${name.toLowerCase()}`,
  )
  return {
    kind: "project",
    ecosystem: "NuGet",
    name: posix.parse(file ?? "").name,
    manifest: file,
    node: {
      dependencies: links.map((link) => {
        const declared = references[`:${link.name?.toLowerCase()}`]
        if (declared === undefined) return { ...link, dev: null }
        const dev = declared.every(({ isForTests, isForBuild }) => isForTests || isForBuild)
        return { ...link, dev, file: declared[0].file, line: declared[0].line }
      }),
    },
  }
}
