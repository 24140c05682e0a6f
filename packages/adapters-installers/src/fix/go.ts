import { join } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import { matchesGlob } from "@glacis/domain/policy/rules/glob"
import { type Access, isRemote } from "../settings/sources.ts"
import { configHome, homeOf, readUserFile } from "../settings/user-files.ts"
import type { Renewer } from "./renewal.ts"

const wanted = ({ name, to }: { readonly name: string; readonly to: string }): string =>
  name === "stdlib" ? `toolchain@go${to}` : `${name}@v${to}`

export const go: Renewer = {
  program: "go",
  // With the project's own packages named, go.sum also gets what the new versions import.
  commands: ({ changes }) => [
    {
      command: ["go", "get", "-t", "--", ...changes.map(wanted), "./..."],
      variables: { GOTOOLCHAIN: "local", GOWORK: "off" },
    },
  ],
  byHand: (change) => ["go", "get", wanted(change)],
}

export const goProxy = "https://proxy.golang.org"

/** Gives the proxy that Go asks first for a module, or the reason why Glacis asks none. */
export const moduleProxies = (environment: Environment) => {
  const folder =
    process.platform === "darwin" ? join(homeOf(environment), "Library/Application Support") : configHome(environment)
  const stored = readUserFile(environment, environment.GOENV || join(folder, "go/env"))
  const setting = (name: string) => environment[name] || new RegExp(`^${name}=(.+)`, "m").exec(stored)?.[1]
  const [url = ""] = (setting("GOPROXY") ?? goProxy).split(/[,|]/)
  const hidden = (setting("GONOPROXY") ?? setting("GOPRIVATE") ?? "")
    .split(",")
    .map((glob) => glob.trim().replace(/\/$/, ""))
  return (name: string): Access | string => {
    if (hidden.some((glob) => glob && matchesGlob(glob, name.split("/", glob.split("/").length).join("/"))))
      return `${name} is a private module, which no proxy is asked about`
    return isRemote(url) ? { url: url.replace(/\/+$/, "") } : "GOPROXY names no module proxy"
  }
}
