import { posix } from "node:path"
import { maxUploadedPackages, type Upload } from "@glacis/domain/firewall/webhook/ports"
import { Effect, Result } from "effect"
import { type InputFile, takeInventory } from "../../packages/inventory.ts"
import { looksLikeLockfile, readLockfile, screenLockfile, type UnreadableFile } from "../../packages/read-lockfile.ts"

const toFile = ({ path, content, encoding }: Upload): InputFile => ({
  path: posix.normalize(path.replaceAll("\\", "/")),
  bytes: Buffer.from(content, encoding),
})

/** Plain data, so that it can leave a thread. */
type Refusal = Pick<UnreadableFile, "detail" | "hasTooManyEntries">

const toRefusal = ({ detail, hasTooManyEntries = false }: UnreadableFile): Refusal => ({ detail, hasTooManyEntries })

export const screenUpload = (upload: Upload): Refusal | undefined => {
  const { path, bytes } = toFile(upload)
  const screened = screenLockfile(path, bytes, maxUploadedPackages)
  return Result.isFailure(screened) ? toRefusal(screened.failure) : undefined
}

const inventoryOf = Effect.fnUntraced(function* (uploads: ReadonlyArray<Upload>) {
  const files = uploads.map(toFile)
  // A file such as `base.in` is known for requirements only once another file includes it.
  const unrecognised = files.flatMap((file) => {
    if (looksLikeLockfile(file.path)) return []
    const read = readLockfile(file.path, file.bytes, undefined, maxUploadedPackages)
    return Result.isFailure(read) ? [{ file, failure: read.failure }] : []
  })
  const opened = new Set<unknown>()
  const inventory = yield* takeInventory(
    files.filter((candidate) => !unrecognised.some(({ file }) => file === candidate)),
    (path) =>
      Effect.sync(() => {
        const included = files.find((file) => file.path === path)
        opened.add(included)
        return included?.bytes
      }),
    maxUploadedPackages,
  )
  const unread = unrecognised.find(({ file }) => !opened.has(file))
  return unread === undefined ? inventory : yield* unread.failure
})

export const readUploads = (uploads: ReadonlyArray<Upload>) =>
  Effect.catch(inventoryOf(uploads), (error) => Effect.succeed(toRefusal(error)))
