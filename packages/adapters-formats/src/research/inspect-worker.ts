import { parentPort } from "node:worker_threads"
import type { Inspection } from "@glacis/domain/intel/malware/signals"
import type { Archive } from "@glacis/domain/research/scan-package"
import { inspectFiles } from "./inspect-files.ts"
import { unpack } from "./unpack.ts"

parentPort?.on("message", async (archives: ReadonlyArray<Archive>) => {
  const parts: Array<Inspection> = []
  for (const archive of archives) parts.push(inspectFiles(await unpack(archive), archive.format))

  parentPort?.postMessage({
    files: parts.reduce((sum, { files }) => sum + files, 0),
    signals: parts.flatMap(({ signals }) => signals),
    indicators: parts.flatMap(({ indicators }) => indicators),
    excerpts: parts.flatMap(({ excerpts }) => excerpts),
  } satisfies Inspection)
})
