import type { Declaration } from "../maven/pom.ts"
import { lineEndOf, spliced } from "./spans.ts"

interface Element {
  /** The names from the root down to it, as in `project/parent`. */
  readonly path: string
  readonly start: number
  /** Its content. Both are the end of the tag for an element that closes itself. */
  readonly from: number
  readonly to: number
  readonly end: number
}

const tag = /<!--[\s\S]*?(?:-->|$)|<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<(\/?)([\w.:-]+)[^<>]*?(\/?)>/g

const maxDepth = 64

/** In the order in which they close. The POM has been parsed, so its tags match. */
const elementsIn = (text: string): ReadonlyArray<Element> => {
  const [found, open]: [Array<Element>, Array<Omit<Element, "to" | "end">>] = [[], []]
  for (const { 0: whole, 1: closes, 2: name, 3: closesItself, index } of text.matchAll(tag)) {
    if (name === undefined) continue
    const end = index + whole.length
    const path = open.length === 0 || open.length > maxDepth ? name : `${open.at(-1)?.path}/${name}`
    if (!closes) open.push({ path, start: index, from: end })
    const closed = closes || closesItself ? open.pop() : undefined
    if (closed) found.push({ ...closed, to: closes ? index : end, end })
  }
  return found
}

const contentOf = (text: string, { from, to }: Element): string =>
  text
    .slice(from, to)
    .replace(/<!--.*?-->/gs, "")
    .trim()

export interface VersionEdit extends Pick<Declaration, "artifact"> {
  /** The property that holds the version, if its own element does not. */
  readonly property: string | undefined
  readonly from: string
  readonly to: string
}

/** Changes a version where its text stands. */
export const withPomVersion = (text: string, { artifact, property, from, to }: VersionEdit): string => {
  const elements = elementsIn(text)
  const ending = (path: string) =>
    elements.filter((each) => each.path.endsWith(path) && !each.path.includes("/plugin/"))
  const within = (outer: Element) => (inner: Element) => inner.start > outer.start && inner.end < outer.end
  const naming = ending("/dependency/artifactId").filter((each) => contentOf(text, each) === artifact)
  const owners = ending("/dependency").filter((each) => naming.some(within(each)))
  const places = property
    ? ending(`/properties/${property}`)
    : ending("/dependency/version").filter((each) => owners.some((owner) => within(owner)(each)))
  return places
    .filter((each) => contentOf(text, each) === from)
    .reduceRight((edited, each) => {
      const content = text
        .slice(each.from, each.to)
        .replace(/<!--.*?-->|[^<]+/gs, (part) => (part.startsWith("<") ? part : part.replace(from, () => to)))
      return spliced(edited, each.from, each.to, content)
    }, text)
}

type Managed = Pick<Declaration, "group" | "artifact" | "type" | "classifier">

const indented = (unit: string, lines: ReadonlyArray<string>) => lines.map((line) => unit + line)

/** Adds an entry to the project's `dependencyManagement`, which outranks its parent's and any imported one. */
export const withManagedVersion = (
  text: string,
  { group, artifact, type, classifier }: Managed,
  version: string,
): string => {
  const elements = elementsIn(text)
  const at = (path: string) => elements.find((each) => each.path === path)
  const unit = /^([ \t]+)<(?:modelVersion|parent|groupId|artifactId)>/m.exec(text)?.[1] ?? "  "
  const fields = { groupId: group, artifactId: artifact, version, type: type === "jar" ? "" : type, classifier }
  const wrapped = (lines: ReadonlyArray<string>, name: string) => [`<${name}>`, ...indented(unit, lines), `</${name}>`]
  const entry = Object.entries(fields).flatMap(([name, value]) => (value ? [`<${name}>${value}</${name}>`] : []))
  const steps = ["project", "dependencyManagement", "dependencies", "dependency"]
  const depth = [3, 2, 1].find((count) => at(steps.slice(0, count).join("/"))) ?? 0
  const outer = at(steps.slice(0, depth).join("/"))
  if (outer === undefined) return text
  const lines = (from: number) =>
    indented(unit.repeat(from), steps.slice(from).reduceRight(wrapped, entry)).join(lineEndOf(text))
  if (outer.from === outer.end) return spliced(text, outer.start, outer.end, lines(depth - 1).trimStart())
  const next = depth === 1 ? (at("project/dependencies")?.start ?? outer.to) : outer.to
  const offset = text.slice(0, next).trimEnd().length
  return spliced(text, offset, offset, lineEndOf(text) + lines(depth))
}
