import { join } from "node:path"
import { isMajorStep } from "@glacis/domain/inventory/fix/major"
import type { Environment } from "@glacis/domain/kernel/environment"
import { parse } from "smol-toml"
import { andAbove } from "../project/project-folders.ts"
import { type Access, listAt, settingIn, textAt } from "../settings/sources.ts"
import { homeOf, readUserFile } from "../settings/user-files.ts"
import type { Renewer } from "./renewal.ts"

/** A project's settings may name a program to wrap the compiler, which Cargo asks for its version. */
const variables = { RUSTC_WRAPPER: "", RUSTC_WORKSPACE_WRAPPER: "" }

const precisely = (name: string, from: string, to: string) => [
  "cargo",
  "update",
  `--package=${name}@${from}`,
  `--precise=${to}`,
]

const lockedCrates = (lockfile: string) =>
  listAt(settingIn(parse, lockfile), "package").map((entry) => ({
    name: textAt(entry, "name") ?? "",
    version: textAt(entry, "version") ?? "",
    source: textAt(entry, "source") ?? "",
  }))

export const cargo: Renewer = {
  program: "cargo",
  /** Cargo takes the newest version for whatever it resolves anew, so each crate is then set to the planned one. */
  *commands({ added, readLockfile }) {
    yield { command: ["cargo", "update", "--workspace"], variables }
    for (const { name, version } of added) {
      const locked = lockedCrates(readLockfile()).find(
        (each) => each.name === name && each.source !== "" && !isMajorStep("crates.io", each.version, version),
      )
      if (locked && locked.version !== version) yield { command: precisely(name, locked.version, version), variables }
    }
  },
  byHand: ({ name, from, to, kind }) =>
    kind === "upgrade" ? ["cargo", "add", `${name}@${to}`] : precisely(name, from, to),
}

export const cratesIo = "https://index.crates.io"

const maxReplacements = 8

/** Gives the sparse index that Cargo asks for a crate, or the reason why Glacis cannot. */
export const crateRegistries = (environment: Environment, folder: string, lockfile: string) => {
  const folders = [
    ...andAbove(folder).map((each) => join(each, ".cargo")),
    environment.CARGO_HOME ?? join(homeOf(environment), ".cargo"),
  ]
  const files = folders.flatMap((each) =>
    ["config", "config.toml", "credentials.toml"].map((name) =>
      settingIn(parse, readUserFile(environment, join(each, name))),
    ),
  )
  const setting = (...path: ReadonlyArray<string>): string | undefined =>
    environment[`CARGO_${path.join("_").toUpperCase().replaceAll("-", "_")}`] ??
    files.map((file) => textAt(file, ...path)).find(Boolean)
  let source = "crates-io"
  for (let step = 0; step < maxReplacements; step++) source = setting("source", source, "replace-with") ?? source
  const usual =
    source === "crates-io"
      ? `sparse+${cratesIo}`
      : (setting("source", source, "registry") ?? setting("registries", source, "index"))
  const locked = new Map(lockedCrates(lockfile).map(({ name, source }) => [name, source]))
  return (name: string): Access | string => {
    const own = locked.get(name) ?? ""
    const isOwn =
      /^(registry|sparse)\+/.test(own) &&
      !/^registry\+.*\/rust-lang\/crates\.io-index$/.test(own) &&
      !own.startsWith(`sparse+${cratesIo}/`)
    const url = /^sparse\+(https?:.*?)\/*$/.exec((isOwn ? own : usual) ?? "")?.[1]
    return url && URL.canParse(url) ? { url } : `${name} comes from a source that is no sparse index`
  }
}
