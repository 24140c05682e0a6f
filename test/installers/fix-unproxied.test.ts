import { beforeAll, describe, expect, test } from "vitest"
import { digest, tarballOf } from "../support/archives.ts"
import { dependency, pom, property, repositoryFiles } from "../support/maven.ts"
import { zipOf } from "../support/records.ts"
import { earlier, fixAsPromised, json, later, loadStory, summaryOf, user, wanted } from "./fix-world.ts"
import { startWorld, world } from "./world.ts"

startWorld()

const releasesIn = (packages) =>
  Object.entries(packages).flatMap(([name, releases]) =>
    Object.entries(releases).map(([version, { needs = {} }]) => ({ name, version, needs: Object.entries(needs) })),
  )

const asCargo = (range) => (range.startsWith("^") ? range.slice(1) : `=${range}`)

const publishCrates = async (packages) => {
  const { files, url } = world.upstream
  files.set("/crates/config.json", JSON.stringify({ dl: `${url}/crates/dl/{crate}/{version}` }))
  const lines = {}
  for (const { name, version, needs } of releasesIn(packages)) {
    const manifest = `[package]\nname = "${name}"\nversion = "${version}"\n[dependencies]\n${needs.map(([each, range]) => `${each} = "${asCargo(range)}"\n`).join("")}`
    const crate = await tarballOf({ "Cargo.toml": manifest, "src/lib.rs": "" }, `${name}-${version}`)
    files.set(`/crates/dl/${name}/${version}`, crate)
    const deps = needs.map(([name, range]) => ({
      name,
      req: asCargo(range),
      features: [],
      optional: false,
      default_features: true,
      kind: "normal",
    }))
    const line = { name, vers: version, deps, cksum: digest("sha256", crate, "hex"), features: {}, yanked: false }
    lines[name] = `${lines[name] ?? ""}${JSON.stringify(line)}\n`
    files.set(
      `/crates/${name.length === 3 ? `3/${name[0]}` : `${name.slice(0, 2)}/${name.slice(2, 4)}`}/${name}`,
      lines[name],
    )
  }
}

const { web, ...others } = wanted
const crates = {
  "Cargo.toml":
    '[workspace]\nmembers = ["app"]\nresolver = "2"\n\n[workspace.dependencies]\nserver = { package = "web", version = "=4.1.0" } # ours\n',
  "app/Cargo.toml": `[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n\n[dependencies]\nserver.workspace = true\n${Object.entries(
    others,
  )
    .map(([name, range]) => `${name} = "${asCargo(range)}"\n`)
    .join("")}`,
  "app/src/lib.rs": "",
}
/** A toolchain manager finds its toolchains through the real home. */
const rustacean = (files) =>
  user({
    files,
    home: {
      ".cargo/config.toml": `[source.crates-io]\nreplace-with = "mirror"\n[source.mirror]\nregistry = "sparse+${world.upstream.url}/crates/"\n`,
    },
    variables: { RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${process.env.HOME}/.rustup` },
  })

/** A module's path holds its major version from 2 on, so all are told as version 1. */
const goPath = (name) => `mods.example/${name}`
const goVersion = (range) => `v${range.replace("^", "")}`
const modules = {
  leaf: later.leaf,
  loose: later.loose,
  args: { ...later.args, "1.2.6": { needs: { trojan: "1.0.0" } }, "1.2.8": { needs: { extra: "1.0.0" } } },
  trojan: later.trojan,
  extra: later.extra,
}
const goSource = (name, imports) => `package ${name}\n${imports.map((each) => `import _ "${goPath(each)}"\n`).join("")}`
const goMod = (name, needs) =>
  `module ${goPath(name)}\n\ngo 1.21\n${needs.map(([each, range]) => `require ${goPath(each)} ${goVersion(range)}\n`).join("")}`

const publishModules = async () => {
  const { files } = world.upstream
  for (const { name, version, needs } of releasesIn(modules)) {
    const [folder, inZip] = [`/go/${goPath(name)}/@v`, `${goPath(name)}@v${version}`]
    const source = goSource(
      name,
      needs.map(([each]) => each),
    )
    files.set(`${folder}/list`, `${files.get(`${folder}/list`) ?? ""}v${version}\n`)
    files.set(`${folder}/v${version}.info`, JSON.stringify({ Version: `v${version}` }))
    files.set(`${folder}/v${version}.mod`, goMod(name, needs))
    files.set(
      `${folder}/v${version}.zip`,
      await zipOf([
        [`${inZip}/go.mod`, goMod(name, needs)],
        [`${inZip}/lib.go`, source],
      ]),
    )
  }
}

const asMaven = (needs) => needs.map(([name, range]) => `${name}:${range.replace("^", "")}`)

let cargoLock
beforeAll(async () => {
  await loadStory({ "crates.io": "", Go: "mods.example/", Maven: "g:" })
  await publishCrates(earlier)
  const author = rustacean(crates)
  await author.succeed("cargo generate-lockfile")
  cargoLock = author.read("Cargo.lock")
  await publishCrates(later)
  await publishModules()
  const poms = Object.fromEntries(
    releasesIn(later).map(({ name, version, needs }) => [`${name}:${version}`, asMaven(needs)]),
  )
  const published = { ...poms, "web-api:4.1.0": [], "web-api:4.2.0": [], "web-api:4.2.1": [], "web-api:4.3.0": [] }
  for (const [path, text] of Object.entries(repositoryFiles(published, "maven-metadata.xml")))
    world.upstream.files.set(`/maven/${path}`, text)
})

describe.concurrent("glacis fix", () => {
  test("with Cargo, takes the planned versions and not the newest", async () => {
    const developer = rustacean({ ...crates, "Cargo.lock": cargoLock })
    const made = await fixAsPromised(developer, "--major")
    expect(made.releases.join(" ")).toBe(
      "args@1.2.0 bystander@1.0.0 doomed@1.0.0 extra@1.0.0 leaf@1.0.2 loose@1.0.0 old@2.0.0 route@1.1.12 stale@1.0.0 web@4.2.2",
    )
    expect(developer.read("Cargo.toml")).toBe(crates["Cargo.toml"].replace("4.1.0", "4.2.2"))
    await developer.succeed("cargo fetch --locked")
  })

  const gopher = (variables) =>
    user({
      files: {
        "go.mod": goMod("app", [
          ["loose", "1.0.0"],
          ["args", "1.2.0"],
        ]),
        "app.go": goSource("app", ["loose", "args"]),
      },
      variables: { GOPROXY: `${world.upstream.url}/go`, GOSUMDB: "off", GOFLAGS: "-modcacherw", ...variables },
    })

  test("with Go, passes over a version that requires malware, and the module still builds", async () => {
    const developer = gopher()
    await developer.succeed("go mod tidy")
    const made = await fixAsPromised(developer)
    expect(summaryOf(made.changes)).toEqual(["refresh leaf 1.0.0 1.0.2", "upgrade args 1.2.0 1.2.8"])
    await developer.succeed("go build ./...")
  })

  test("asks no proxy about a private module", async () => {
    const developer = gopher({ GOPROXY: `${world.upstream.url}/public`, GOPRIVATE: "mods.example" })
    developer.write("go.sum", "")
    const { remaining } = await json(developer, "glacis fix --dry-run")
    expect(remaining).toMatchObject([{ command: "go get mods.example/args@v1.2.6" }])
    expect(world.upstream.requests.filter(({ path }) => path.startsWith("/public"))).toEqual([])
  })

  test("with Maven, moves a property only to a version that all its artifacts have, and manages the rest", async () => {
    const parent = pom("parent:1", { packaging: "pom", modules: ["app"], properties: { "web.version": "4.1.0" } })
    const shared = ["web", "web-api"].map((name) => dependency(`${name}:${property("web.version")}`))
    const app = pom("app:1", { parent: "parent:1", dependencies: [...shared, ...asMaven(Object.entries(others))] })
    const developer = user({
      files: { "pom.xml": parent, "app/pom.xml": app },
      home: {
        ".m2/settings.xml": `<settings><mirrors><mirror><id>m</id><mirrorOf>*</mirrorOf><url>${world.upstream.url}/maven</url></mirror></mirrors></settings>`,
      },
      variables: { GLACIS_MAVEN_UPSTREAM: `${world.upstream.url}/maven` },
    })
    const made = await fixAsPromised(developer, "--major")
    expect(made.releases.join(" ")).toBe(
      "args@1.2.6 bystander@1.0.0 doomed@1.0.0 leaf@1.0.2 loose@1.0.0 old@2.0.0 route@1.1.12 stale@1.0.0 web-api@4.3.0 web@4.3.0",
    )
    expect(developer.read("app/pom.xml")).toBe(
      app.replace("old</artifactId><version>1.0.0", "old</artifactId><version>2.0.0"),
    )
  })
})
