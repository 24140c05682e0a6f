// A loopback npm registry of made-up packages, which answers as the public one does: gzipped, with ETags and max-age.
import { createHash, randomBytes } from "node:crypto"
import { once } from "node:events"
import { createServer } from "node:http"
import { Readable } from "node:stream"
import { setTimeout } from "node:timers/promises"
import { gzipSync } from "node:zlib"
import { Effect, Stream } from "effect"
import { Tar } from "effect/encoding"

const noise = (length) => randomBytes(length).toString("base64").slice(0, length)

const tarballOf = async (files) => {
  const entries = Stream.fromIterable(Object.entries(files).map(([path, text]) => Tar.file(`package/${path}`, text)))
  return gzipSync(await Effect.runPromise(Stream.mkUint8Array(Stream.pipeThroughChannel(entries, Tar.encode()))))
}

/** About 4 kB, which gzip shrinks to a quarter. */
const sourceFile = () => Array.from({ length: 80 }, () => `exports.value = compute("${noise(12)}", options)\n`).join("")

/** About 1.2 kB, with what a real one holds. */
const manifestOf = (name, version, dependencies, dist) => ({
  name,
  version,
  description: "A made-up package, which does nothing but stand in a benchmark of registry proxies",
  license: "MIT",
  main: "0.js",
  keywords: ["benchmark", "registry", "proxy", "made-up"],
  repository: { type: "git", url: `git+https://code.example/${name}.git` },
  scripts: { test: "node --test", lint: "lint .", build: "build --out dist" },
  dependencies,
  devDependencies: Object.fromEntries(Array.from({ length: 10 }, (_, index) => [`tool-${index}`, `^${index}.0.0`])),
  maintainers: ["one", "two", "three"].map((who) => ({ name: who, email: `${who}@mail.example` })),
  gitHead: noise(40),
  dist: { shasum: randomBytes(20).toString("hex"), signatures: [{ keyid: "SHA256:key", sig: noise(96) }], ...dist },
})

/** Most are small and a few are large. The means are 43 versions and 15 files. */
const versionCounts = [3, 5, 8, 10, 14, 20, 30, 50, 90, 200]
const fileCounts = [2, 2, 3, 4, 6, 10, 18, 60]
const fanOut = 4

export const startNpmUpstream = async () => {
  const answers = new Map()
  const distance = { millis: 0 }
  const server = createServer(async (request, response) => {
    if (distance.millis > 0) await setTimeout(distance.millis)
    const answer = answers.get(request.url)
    return answer ? answer(request, response) : response.writeHead(404).end()
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  const url = `http://127.0.0.1:${server.address().port}`

  /** Every version has the same tarball, of which only the last is installed. */
  const list = (name, count, dependencies = {}, integrity = undefined) => {
    const versions = Array.from({ length: count }, (_, minor) => `1.${minor}.0`)
    const distOf = (version) => ({
      tarball: `${url}/${name}/-/${name}-${version}.tgz`,
      integrity: (version === versions.at(-1) && integrity) || `sha512-${randomBytes(64).toString("base64")}`,
    })
    const text = JSON.stringify({
      name,
      "dist-tags": { latest: versions.at(-1) },
      versions: Object.fromEntries(versions.map((each) => [each, manifestOf(name, each, dependencies, distOf(each))])),
      time: Object.fromEntries(versions.map((each) => [each, "2024-01-01T00:00:00.000Z"])),
    })
    const [gzipped, etag] = [gzipSync(text), `"${name}"`]
    const headers = { etag, "content-type": "application/json", "cache-control": "public, max-age=300" }
    answers.set(`/${name}`, (request, response) =>
      request.headers["if-none-match"] === etag
        ? response.writeHead(304, headers).end()
        : response.writeHead(200, { ...headers, "content-encoding": "gzip" }).end(gzipped),
    )
  }

  /** A tree of packages whose names start with `prefix`. Gives the dependencies of a project that needs them all. */
  const publishTree = async (prefix, size, direct) => {
    const range = (from, count) =>
      Object.fromEntries(
        Array.from({ length: Math.min(count, size - from) }, (_, index) => [`${prefix}-${from + index}`, "^1.0.0"]),
      )
    for (let index = 0; index < size; index++) {
      const [name, count] = [`${prefix}-${index}`, versionCounts[index % versionCounts.length]]
      const [version, dependencies] = [`1.${count - 1}.0`, range(direct + index * fanOut, fanOut)]
      const sources = Array.from({ length: fileCounts[index % fileCounts.length] }, (_, n) => [`${n}.js`, sourceFile()])
      const manifest = JSON.stringify({ name, version, dependencies })
      const tarball = await tarballOf({ "package.json": manifest, "README.md": name, ...Object.fromEntries(sources) })
      list(name, count, dependencies, `sha512-${createHash("sha512").update(tarball).digest("base64")}`)
      answers.set(`/${name}/-/${name}-${version}.tgz`, (_, response) => response.end(tarball))
    }
    return range(0, direct)
  }

  /** Gives the tarball's path. */
  const publishBytes = (name, megabytes) => {
    const [path, megabyte] = [`/${name}/-/${name}-1.0.0.tgz`, randomBytes(1e6)]
    list(name, 1)
    answers.set(path, (_, response) =>
      Readable.from(Array(megabytes).fill(megabyte)).pipe(
        response.writeHead(200, { "content-length": megabytes * 1e6 }),
      ),
    )
    return path
  }

  const stop = () => {
    server.closeAllConnections()
    server.close()
  }
  return { url, distance, list, publishTree, publishBytes, stop }
}
