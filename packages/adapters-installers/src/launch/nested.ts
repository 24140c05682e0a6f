import { existsSync } from "node:fs"
import { delimiter, join, resolve } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import { Option, Schema } from "effect"
import { quote } from "shell-quote"
import type { Scratch } from "./scratch.ts"

/**
 * A script may start a package manager with flags of its own, or in another project. So each one on the PATH gets a
 * shim that starts `glacis run` again, which reads that command and that project as it reads any other.
 */

const programs = ["npm", "npx", "pnpm", "pnpx", "yarn", "bun", "bunx", "pip", "pip3", "pipx", "uv", "uvx", "poetry"]

const outerVariable = "GLACIS_OUTER_RUN"

const OuterRun = Schema.Struct({
  /** The value of any variable that the outer run set holds one of these. */
  marks: Schema.Array(Schema.String),
  shims: Schema.String,
  replaced: Schema.Record(Schema.String, Schema.String),
})

const pathFolders = (environment: Environment): ReadonlyArray<string> => environment.PATH?.split(delimiter) ?? []

/** Takes back what a run around this one did, so that its proxy is not taken for the user's registry. */
export const leaveOuterRun = (environment: NodeJS.ProcessEnv): void => {
  const outer = Option.getOrUndefined(
    Schema.decodeUnknownOption(Schema.fromJsonString(OuterRun))(environment[outerVariable]),
  )
  if (outer === undefined) return
  delete environment[outerVariable]
  environment.PATH = pathFolders(environment)
    .filter((folder) => folder !== outer.shims)
    .join(delimiter)
  for (const [name, value] of Object.entries(environment)) {
    if (outer.marks.some((mark) => value?.includes(mark))) delete environment[name]
  }
  for (const [name, value] of Object.entries(outer.replaced)) environment[name] ??= value
}

/** The program that a shell would start, as it is found without the shims. */
export const findProgram = (environment: Environment, name: string): string | undefined =>
  name.includes("/")
    ? name
    : pathFolders(environment)
        .map((folder) => resolve(folder, name))
        .find((path) => existsSync(path))

interface Outer {
  readonly scratch: Scratch
  readonly marks: ReadonlyArray<string>
  /** Those of `glacis run` itself. */
  readonly flags: ReadonlyArray<string>
  /** What a nested tool would have found in the variables that were set. */
  readonly replaced: Environment
}

export const shimVariables = (environment: Environment, { scratch, marks, flags, replaced }: Outer): Environment => {
  const again = [process.execPath, resolve(process.argv[1] ?? "glacis"), "run", ...flags, "--"]
  for (const name of programs.filter((each) => findProgram(environment, each) !== undefined))
    scratch.write(join("bin", name), `#!/bin/sh\nexec ${quote([...again, name])} "$@"\n`)
  const shims = join(scratch.folder, "bin")
  return {
    PATH: [shims, ...pathFolders(environment)].join(delimiter),
    [outerVariable]: JSON.stringify({ marks: [...marks, `${scratch.folder}/`], shims, replaced }),
  }
}
