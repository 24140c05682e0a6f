// A loopback npm registry and Python index that list the releases they are told of, as long since published.
import { once } from "node:events"
import { createServer } from "node:http"

const published = "2024-01-01T00:00:00.000Z"

/** A stored listing is read whole, so its length counts. The mean is 43 versions. */
const versionCounts = [3, 5, 8, 10, 14, 20, 30, 50, 90, 200]

const pypiName = (name) => name.toLowerCase().replace(/[-_.]+/g, "-")

const packument = (url, name, versions) => {
  const manifestOf = (version) => ({
    name,
    version,
    license: "MIT",
    repository: { type: "git", url: `git+https://code.example/${name}.git` },
    maintainers: [{ name: "one", email: "one@mail.example" }],
    dist: { tarball: `${url}/${name}/-/${name.split("/").at(-1)}-${version}.tgz` },
  })
  return {
    name,
    "dist-tags": { latest: versions.at(-1) },
    versions: Object.fromEntries(versions.map((version) => [version, manifestOf(version)])),
    time: Object.fromEntries(versions.map((version) => [version, published])),
  }
}

const projectPage = (url, name, versions) => ({
  meta: { "api-version": "1.1" },
  name,
  versions,
  files: versions.map((version) => {
    const filename = `${name.replaceAll("-", "_")}-${version}.tar.gz`
    return { filename, url: `${url}/packages/${filename}`, hashes: {}, "upload-time": published }
  }),
})

/** `releases` are results of a scan. Gives the settings that point Glacis at it. */
export const startListedRegistry = async (releases) => {
  const listings = new Map()
  for (const { ecosystem, package: name, version } of releases) {
    const path = { npm: `/npm/${name}`, pypi: `/pypi/simple/${pypiName(name)}/` }[ecosystem.toLowerCase()]
    if (path === undefined) continue
    const count = versionCounts[listings.size % versionCounts.length]
    const earlier = () => new Set(Array.from({ length: count - 1 }, (_, index) => `0.0.${1000 + index}`))
    listings.set(path, (listings.get(path) ?? earlier()).add(version))
  }

  const state = { requests: 0 }
  const server = createServer((request, response) => {
    state.requests++
    const path = decodeURIComponent(request.url)
    const versions = listings.get(path)
    if (versions === undefined) return response.writeHead(404).end()
    const [type, body] = path.startsWith("/npm/")
      ? ["application/json", packument(`${url}/npm`, path.slice("/npm/".length), [...versions])]
      : ["application/vnd.pypi.simple.v1+json", projectPage(url, path.split("/")[3], [...versions])]
    response.writeHead(200, { "content-type": type }).end(JSON.stringify(body))
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  const url = `http://127.0.0.1:${server.address().port}`
  server.unref()
  return { env: { GLACIS_NPM_UPSTREAM: `${url}/npm`, GLACIS_PYPI_UPSTREAM: `${url}/pypi` }, state }
}
