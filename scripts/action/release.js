// The GitHub Action's two steps before the scan. `locate` names the release and its folder, and `install` fills that
// folder. Glacis is never asked for by name: a package called `glacis` in a registry may be anyone's.
import { execFileSync } from "node:child_process"
import { createHash } from "node:crypto"
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs"
import { join } from "node:path"

const { RELEASE = "", RELEASE_SHA256 = "", GITHUB_ACTION_PATH, GITHUB_OUTPUT, RUNNER_TEMP } = process.env
const isAddress = /^https?:\/\//i.test(RELEASE)
const pinned = RELEASE_SHA256.trim().toLowerCase()
const maxReleaseBytes = 2 ** 28

const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, stdio: ["ignore", 2, 2] })

const sha256Of = (path) => createHash("sha256").update(readFileSync(path)).digest("hex")

const filesIn = (path) => {
  if (!statSync(join(GITHUB_ACTION_PATH, path)).isDirectory()) return [path]
  const names = readdirSync(join(GITHUB_ACTION_PATH, path)).filter((name) => name !== "node_modules")
  return names.sort().flatMap((name) => filesIn(`${path}/${name}`))
}

/** By content, since a branch or a tag of the action moves. */
const sourcesDigest = () => {
  const files = ["package.json", "package-lock.json", "packages", "scripts", "examples/demo"].flatMap(filesIn)
  const lines = files.map((path) => `${sha256Of(join(GITHUB_ACTION_PATH, path))} ${path}\n`)
  return createHash("sha256").update(lines.join("")).digest("hex")
}

const digestOfRelease = () => {
  if (pinned !== "" && !/^[\da-f]{64}$/.test(pinned)) throw new Error("release-sha256 must be 64 hex digits")
  if (RELEASE === "" && pinned !== "") throw new Error("release-sha256 is given without a release")
  if (isAddress && pinned === "") throw new Error("A release that is downloaded needs its release-sha256")
  if (RELEASE !== "" && !isAddress && !existsSync(RELEASE)) throw new Error("release is neither a URL nor a file")
  return RELEASE === "" ? sourcesDigest() : pinned || sha256Of(RELEASE)
}

const locate = () => {
  const key = `glacis-${digestOfRelease()}`
  const folder = join(RUNNER_TEMP, key)
  appendFileSync(GITHUB_OUTPUT, `key=${key}\nfolder=${folder}\ninstalled=${existsSync(folder)}\n`)
}

const obtainTarball = (work) => {
  if (RELEASE === "") {
    run(GITHUB_ACTION_PATH, "npm", "pack", "--loglevel=warn", "--ignore-scripts=false", "--pack-destination", work)
    return join(work, readdirSync(work)[0])
  }
  if (!isAddress) return RELEASE
  const tarball = join(work, "release.tgz")
  const limits = ["--retry", "3", "--max-time", "300", "--max-filesize", String(maxReleaseBytes)]
  run(work, "curl", "--fail", "--silent", "--show-error", "--location", ...limits, "--output", tarball, RELEASE)
  return tarball
}

/** The release has no dependencies, so unpacking is all that it takes. Its folder appears only once it is whole. */
const install = () => {
  const work = mkdtempSync(join(RUNNER_TEMP, "glacis-"))
  const tarball = obtainTarball(work)
  if (pinned !== "" && sha256Of(tarball) !== pinned)
    throw new Error(`The release's SHA-256 is ${sha256Of(tarball)}, and not the release-sha256 that was given`)
  const unpacked = join(work, "unpacked")
  mkdirSync(unpacked)
  execFileSync("tar", ["-xzf", "-", "--strip-components=1"], { cwd: unpacked, input: readFileSync(tarball) })
  if (!existsSync(join(unpacked, "dist/glacis.js"))) throw new Error("The release is not Glacis as `npm pack` packs it")
  // A restore from the cache that broke off may have left a part.
  rmSync(process.env.FOLDER, { recursive: true, force: true })
  renameSync(unpacked, process.env.FOLDER)
  rmSync(work, { recursive: true })
}

try {
  ;({ locate, install })[process.argv[2]]()
} catch (error) {
  console.error(`glacis: ${error.message.split("\n")[0]}`)
  process.exitCode = 2
}
