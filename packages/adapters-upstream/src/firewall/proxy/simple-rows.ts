import { type ListingView, refusedFolder } from "@glacis/domain/firewall/proxy/package-index"
import { distinct } from "@glacis/domain/kernel/lenient"
import type { Dialect } from "./dialect.ts"
import { membersOf, objectOf, type Row } from "./rows.ts"
import { afterAddress, type SimpleFile, writeAnchor, writeSimpleHtml, yankedAttribute } from "./simple-html.ts"

type Listed = { readonly file: SimpleFile; readonly version: string }

/** Has the file in both forms of the index, without its address. A policy's reason may replace `yanked`. */
const fileRow = ({ file }: Listed): Row => {
  const { url: _url, yanked, ...rest } = file
  return [
    file.filename,
    membersOf(rest),
    membersOf({ yanked: yanked ?? false }),
    afterAddress(file),
    yankedAttribute(yanked),
  ]
}

/** The first row is all of the JSON form but its files. */
export const simpleRows = (name: string, listed: ReadonlyArray<Listed>): ReadonlyArray<Row> => {
  const meta = { "api-version": listed.every(({ file }) => typeof file.size === "number") ? "1.1" : "1.0" }
  return [[membersOf({ meta, name, versions: distinct(listed.map(({ version }) => version)) })], ...listed.map(fileRow)]
}

const fileWriter = ({ format, files, withheld }: ListingView) => {
  const reasons = new Map(withheld)
  return ([filename = "", members, yankedMember, attributes = "", yankedInHtml = ""]: Row): string => {
    const reason = reasons.get(filename)
    const url = files + (reason === undefined ? "" : refusedFolder) + encodeURIComponent(filename)
    return format === "simple-html"
      ? writeAnchor(filename, url, attributes + (reason ? yankedAttribute(reason) : yankedInHtml))
      : objectOf(members, membersOf({ url }), reason ? membersOf({ yanked: reason }) : yankedMember)
  }
}

export const renderSimplePage: Dialect["render"] = async function* (name, rows, view) {
  const write = fileWriter(view)
  const files: Array<string> = []
  let frame: Row | undefined
  for await (const some of rows) {
    for (const row of some) {
      if (frame === undefined) frame = row
      else files.push(write(row))
    }
  }
  yield view.format === "simple-html"
    ? writeSimpleHtml(name, files)
    : objectOf(frame?.[0], `"files":[${files.join(",")}]`)
}
