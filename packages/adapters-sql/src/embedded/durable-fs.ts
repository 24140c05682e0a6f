import { closeSync, fsyncSync, openSync } from "node:fs"
import { NodeFS } from "@electric-sql/pglite/nodefs"
import { Predicate } from "effect"
import { writeFailed } from "./wire.ts"

export const fsyncPath = (path: string): void => {
  const descriptor = openSync(path, "r")
  try {
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/**
 * After a failed write PGlite may spin forever, so its thread is ended. The write-ahead log recovers that like any
 * crash.
 */
const orExit =
  <Inputs extends Array<unknown>>(operation: (...inputs: Inputs) => unknown) =>
  (...inputs: Inputs): unknown => {
    try {
      return operation(...inputs)
    } catch {
      return process.exit(writeFailed)
    }
  }

const makeDurable = (module: unknown): void => {
  const nodeFs = Predicate.hasProperty(module, "NODEFS") ? module.NODEFS : undefined
  const operations = Predicate.hasProperty(nodeFs, "stream_ops") ? nodeFs.stream_ops : undefined
  if (!Predicate.isObject(operations) || typeof operations.write !== "function") {
    throw new Error("This PGlite has no file system that Glacis can make durable")
  }
  operations.write = orExit(operations.write.bind(operations))
  operations.fsync = orExit(({ nfd }: { readonly nfd: number }): number => {
    fsyncSync(nfd)
    return 0
  })
}

/** PGlite's file system ignores fsync, so a commit would not outlive a power cut. This one passes it on. */
export class DurableFs extends NodeFS {
  override async init(...parameters: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(...parameters)
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [makeDurable, ...(emscriptenOpts.preRun ?? [])] } }
  }
}
