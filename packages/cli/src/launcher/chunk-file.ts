import { fstatSync, openSync, readSync } from "node:fs"

/** The command's code: a line of JSON that lists each chunk's name and length in bytes, then the chunks in that order. */
export interface ChunkFile {
  /** Differs after every build, install or edit. */
  readonly build: string
  readonly sourceOf: (name: string) => string
}

const maxListBytes = 2 ** 16

/** The file stays open, so that a running server keeps to its own version when an upgrade replaces it. */
export const openChunkFile = (path: string): ChunkFile => {
  const descriptor = openSync(path, "r")
  const read = (position: number, length: number): Buffer => {
    const bytes = Buffer.allocUnsafeSlow(length)
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position))
  }
  const head = read(0, maxListBytes)
  let end = head.indexOf("\n") + 1
  const lengths: ReadonlyArray<[string, number]> = JSON.parse(head.toString("latin1", 0, end))
  const places = new Map<string, { readonly start: number; readonly length: number }>()
  for (const entry of lengths) {
    places.set(entry[0], { start: end, length: entry[1] })
    end += entry[1]
  }
  const { size, ctimeMs } = fstatSync(descriptor)
  if (size !== end) throw new Error(`${path} is damaged. Install Glacis again`)
  return {
    build: `${size}-${ctimeMs}`,
    sourceOf: (name) => {
      const place = places.get(name)
      if (place === undefined) throw new Error(`${path} holds no ${name}`)
      return read(place.start, place.length).toString()
    },
  }
}
