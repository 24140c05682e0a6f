import { text as wholeText } from "node:stream/consumers"
import { maybe } from "@glacis/domain/kernel/lenient"
import { normaliseName } from "@glacis/domain/packages/ecosystem"
import { maxVersionLength } from "@glacis/domain/packages/versions/version"
import { Schema } from "effect"
import { toListing } from "../../packages/pypi.registry.ts"
import { timeOf } from "../../packages/registry-fields.ts"
import { type Dialect, resolveLink } from "./dialect.ts"
import type { Page } from "./rows.ts"
import { readSimpleHtml, type SimpleFile } from "./simple-html.ts"
import { renderSimplePage, simpleRows } from "./simple-rows.ts"

const Hashes = Schema.Record(Schema.String, Schema.String)
const Metadata = maybe(Schema.Union([Schema.Boolean, Hashes]))

const SimplePage = Schema.Struct({
  files: Schema.Array(
    Schema.Struct({
      filename: Schema.String,
      url: Schema.String,
      hashes: maybe(Hashes),
      "requires-python": maybe(Schema.String),
      "core-metadata": Metadata,
      "dist-info-metadata": Metadata,
      yanked: maybe(Schema.Union([Schema.Boolean, Schema.String])),
      size: maybe(Schema.Finite),
      "upload-time": maybe(Schema.String),
    }),
  ),
})

/** The JSON API's page on a project. It is read only for the dates that some mirrors' simple index lacks. */
const ProjectPage = Schema.Struct({
  releases: Schema.Record(
    Schema.String,
    Schema.Array(
      Schema.Struct({
        filename: Schema.String,
        digests: maybe(Hashes),
        upload_time_iso_8601: maybe(Schema.String),
        upload_time: maybe(Schema.String),
      }),
    ),
  ),
})

const decodePage = Schema.decodeSync(Schema.fromJsonString(Schema.Union([SimplePage, ProjectPage])))

const readJson = (text: string): ReadonlyArray<SimpleFile> => {
  const page = decodePage(text)
  if ("releases" in page) {
    return Object.values(page.releases)
      .flat()
      .map(({ filename, digests, upload_time, upload_time_iso_8601 }) => ({
        filename,
        url: filename,
        hashes: digests ?? {},
        "upload-time": upload_time_iso_8601 ?? upload_time,
      }))
  }
  // The older key for metadata is not written back: pip 22.3 to 23.1 crash on it.
  return page.files.map(({ "dist-info-metadata": older, ...file }) => ({
    ...file,
    hashes: file.hashes ?? {},
    "core-metadata": file["core-metadata"] ?? older ?? undefined,
  }))
}

/** As pip reads it: what follows the project's name, which in a source archive may hold dashes of its own. */
export const versionOfDistribution = (name: string, file: string): string | undefined => {
  const [, stem, extension] = /^([\w.!+-]{1,500}?)\.(whl|zip|tar(?:\.\w+)?|t[gbxl]z)$/i.exec(file) ?? []
  const parts = stem?.split("-") ?? []
  const at = parts.findIndex((_, index) => normaliseName("PyPI", parts.slice(0, index).join("-")) === name)
  if (at < 0) return undefined
  const version = extension === "whl" ? parts[at]?.replaceAll("_", "-") : parts.slice(at).join("-")
  return version !== undefined && version.length <= maxVersionLength ? version.replace(/-py\d(\.\d+)?$/, "") : undefined
}

/** A file whose version cannot be told cannot be judged, and is not listed. */
const listedOn = async ({ name, url, content }: Page) => {
  const text = typeof content === "string" ? content : await wholeText(content)
  const isHtml = text.trimStart().startsWith("<")
  const usable = (isHtml ? readSimpleHtml(text) : readJson(text)).flatMap((file) => {
    const [link, version] = [resolveLink(file.url, url), versionOfDistribution(name, file.filename)]
    return link === undefined || version === undefined ? [] : [{ file, version, url: link.href.replace(/#.*/, "") }]
  })
  // A sign-in or maintenance page answers 200 too.
  if (usable.length === 0 && isHtml && !/links for|pypi:repository-version/i.test(text)) throw new Error("no index")
  return usable
}

export const pypiDialect: Dialect = {
  async *read(page) {
    const listed = await listedOn(page)
    yield simpleRows(page.name, listed)
    const files = listed.map(({ file: { filename, hashes, yanked, "upload-time": uploaded }, version, url }) => ({
      url,
      integrity: hashes.sha256 && `sha256-${hashes.sha256}`,
      releaseFile: {
        file: filename,
        version,
        published_at: timeOf(uploaded),
        // Building a source archive runs its code.
        has_install_script: !filename.endsWith(".whl"),
        ...(yanked && { deprecated: true }),
      },
    }))
    return { files, listing: toListing(listed) }
  },
  render: renderSimplePage,
}
