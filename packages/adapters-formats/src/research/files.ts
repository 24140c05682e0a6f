import { posix } from "node:path"
import { decodeText } from "@glacis/domain/kernel/decode-text"

/** By path below the package's root. */
export type Files = ReadonlyMap<string, Uint8Array>

export const textOf = (files: Files, path: string): string => decodeText(files.get(path) ?? new Uint8Array())

/** The file that Node or Python would load for a specifier. */
export const resolve = (files: Files, from: string, specifier: string): string | undefined => {
  const path = posix.join(posix.dirname(from), specifier)
  return ["", ".js", ".cjs", ".mjs", ".py", "/index.js", "/__init__.py"]
    .map((end) => posix.normalize(path + end))
    .find((name) => files.has(name))
}
