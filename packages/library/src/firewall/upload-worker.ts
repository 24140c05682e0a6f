import { parentPort } from "node:worker_threads"
import type { UploadJob } from "@glacis/adapters-formats/firewall/uploads/lockfile-reader"
import { readUploads } from "@glacis/adapters-formats/firewall/uploads/read-uploads"
import { Effect } from "effect"
import type { MavenNetwork } from "../inventory/maven/remote-files.ts"

const mavenOf = (network: MavenNetwork) =>
  Effect.flatMap(
    Effect.promise(() => import("../inventory/maven/servers-maven.ts")),
    ({ serversMaven }) => serversMaven(network),
  )

parentPort?.on("message", async ({ uploads, maven }: UploadJob<MavenNetwork>) => {
  parentPort?.postMessage(await Effect.runPromise(readUploads(uploads, maven && mavenOf(maven))))
})
