import { createHash } from "node:crypto"
import type { DownloadVerifier } from "@glacis/domain/firewall/installs/locked-downloads"
import { type Located, PackageIndexes, type ProxiedPackage } from "@glacis/domain/firewall/proxy/package-index"
import { BadUpstream } from "@glacis/domain/kernel/errors"
import { Effect, Stream } from "effect"
import { isPublicRegistry } from "../../packages/homes.ts"

interface Digest {
  readonly algorithm: string
  readonly hex: string
}

/** Lockfiles and registries write a digest in base64 or in hex, after a dash or a colon. */
const digestsIn = (text = ""): ReadonlyArray<Digest> =>
  text
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => {
      const [, name = "sha1", value = ""] = /^(?:(sha\d+|md5)[-:=])?([^?]*)/i.exec(word) ?? []
      const isHex = /^([\da-f]{32}|[\da-f]{40}|[\da-f]{64}|[\da-f]{96}|[\da-f]{128})$/i.test(value)
      return { algorithm: name.toLowerCase(), hex: Buffer.from(value, isHex ? "hex" : "base64").toString("hex") }
    })

const knownAlgorithm = /^(sha(1|256|384|512)|md5)$/

/** Old releases are listed with SHA-1 alone, while the lockfile has the stronger hash that the tool worked out. */
const digestOf = Effect.fnUntraced(function* (key: ProxiedPackage, file: Located, algorithm: string) {
  const listed = digestsIn(file.integrity).find((digest) => digest.algorithm === algorithm)
  if (listed !== undefined || !knownAlgorithm.test(algorithm)) return listed?.hex
  const packageIndexes = yield* PackageIndexes
  const { body } = yield* packageIndexes.download(key, file.url)
  const hash = createHash(algorithm)
  yield* Stream.runForEach(
    Stream.fromAsyncIterable(body, (error) => new BadUpstream({ detail: `its download broke off: ${error}` })),
    (chunk) => Effect.sync(() => hash.update(chunk)),
  )
  return hash.digest("hex")
}, Effect.scoped)

export const downloadVerifier: DownloadVerifier["Service"] = {
  matches: Effect.fnUntraced(function* (key, file, integrity) {
    for (const { algorithm, hex } of digestsIn(integrity)) {
      if ((yield* digestOf(key, file, algorithm)) !== hex) return false
    }
    return true
  }),
  isPublicRegistry,
}
