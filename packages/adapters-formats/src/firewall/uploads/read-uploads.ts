import { posix } from "node:path"
import { maxUploadedPackages, type Upload } from "@glacis/domain/firewall/uploads/ports"
import { Effect, Result } from "effect"
import type { InputFile } from "../../inventory/inventory.ts"
import { manifestKindOf, mayDeclareDependencies } from "../../inventory/manifests/kinds.ts"
import { readLockfile, screenLockfile, UnreadableFile } from "../../inventory/read-lockfile.ts"
import { type Survey, survey } from "../../inventory/survey.ts"
import { isNpmrc, maxNpmrcBytes, withUploadedSettings } from "./uploaded-settings.ts"

const toFile = ({ path, content, encoding }: Upload): InputFile => ({
  path: posix.normalize(path.replaceAll("\\", "/")),
  bytes: Buffer.from(content, encoding),
})

/** Plain data, so that it can leave a thread. */
type Refusal = Pick<UnreadableFile, "detail" | "hasTooManyEntries">

const toRefusal = ({ detail, hasTooManyEntries = false }: UnreadableFile): Refusal => ({ detail, hasTooManyEntries })

export const screenUpload = (upload: Upload): Refusal | undefined => {
  const { path, bytes } = toFile(upload)
  if (isNpmrc(path)) {
    const detail = `${path} is larger than the limit of ${maxNpmrcBytes / 1024} KiB`
    return bytes.length > maxNpmrcBytes ? { detail, hasTooManyEntries: false } : undefined
  }
  // Manifests are skipped: they are only listed in the report, and bun.lockb is not even text.
  if (manifestKindOf(path) !== undefined) return undefined
  const screened = screenLockfile(path, bytes, maxUploadedPackages)
  return Result.isFailure(screened) ? toRefusal(screened.failure) : undefined
}

/** A go.sum beside its go.mod counts as recognised, even if the reader of go.mod did not need it. */
const isBesideItsModule = (path: string, files: ReadonlyArray<InputFile>): boolean =>
  posix.basename(path) === "go.sum" && files.some((file) => file.path === posix.join(path, "../go.mod"))

const isMavenConfig = (path: string): boolean => /(^|\/)\.mvn\/maven\.config$/.test(path)

const inventoryOf = Effect.fnUntraced(function* (uploads: ReadonlyArray<Upload>, maven: Survey["maven"]) {
  const uploaded = uploads.map(toFile)
  const files = uploaded.filter(({ path }) => !isNpmrc(path))
  if (files.length === 0)
    return yield* new UnreadableFile({ detail: "An .npmrc lists no packages: send its lockfile too" })
  // A file such as `base.in` is known for requirements only once another file includes it.
  const unrecognised = files.flatMap((file) => {
    if (mayDeclareDependencies(file.path) || isBesideItsModule(file.path, files) || isMavenConfig(file.path)) return []
    const read = readLockfile(file.path, file.bytes, undefined, maxUploadedPackages)
    return Result.isFailure(read) && read.failure.kind !== "unsupported" ? [{ file, failure: read.failure }] : []
  })
  const opened = new Set<unknown>()
  const { inventory, failures, isEmpty } = yield* survey({
    files: files
      .filter((candidate) => !unrecognised.some(({ file }) => file === candidate))
      .filter(({ path }) => !isBesideItsModule(path, files) && !isMavenConfig(path))
      .map((file) => ({ ...file, isNamed: manifestKindOf(file.path) !== undefined })),
    openIncluded: (path) =>
      Effect.sync(() => {
        const included = files.find((file) => file.path === path)
        opened.add(included)
        return included?.bytes
      }),
    mostPackages: maxUploadedPackages,
    maven,
  })
  const failure = failures[0] ?? unrecognised.find(({ file }) => !opened.has(file))?.failure
  if (failure !== undefined) return yield* failure
  const [foreign] = isEmpty && inventory.unchecked.every(({ gap }) => gap === undefined) ? inventory.unchecked : []
  return foreign === undefined
    ? withUploadedSettings(inventory, uploaded)
    : yield* new UnreadableFile({ detail: `${foreign.file} ${foreign.reason}` })
})

export const readUploads = (uploads: ReadonlyArray<Upload>, maven?: Survey["maven"]) =>
  Effect.catch(inventoryOf(uploads, maven), (error) => Effect.succeed(toRefusal(error)))
