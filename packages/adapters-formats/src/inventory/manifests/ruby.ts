import { captures, type Dependency, type Manifest, type ManifestKind, run } from "./manifest.ts"
import { inPep440Range } from "./python.ts"

export const bundlerLockCommand = "bundle lock"

/** `~>` and `=` mean what Python's `~=` and `==` mean. */
export const toPep440 = (constraint: string): string => constraint.replace("~>", "~=").replace(/^(=\s*)?(?=\d)/, "==")

const declaration = /^([ \t]*)(gem|\w+\.add_(?:runtime_|development_)?dependency)[ (]+["']([\w.-]+)["'](.*)/gm

/** These files are Ruby, so only a declaration that plainly always runs must be in the lockfile. */
const read = (text: string): Manifest => {
  const branches = /^[ \t]*(if|unless|case|def)\b/m.test(text)
  const dependencies = [...text.matchAll(declaration)].map(([, indent, verb, name = "", rest = ""]): Dependency => {
    const constraints = captures(rest.split(/[#:]/)[0] ?? "", /["']([\d~<>=!][\d~<>=!. ]{0,40})["']/g)
    const mayNotRun = (branches && indent !== "") || /\b(if|unless|platforms?)\b/.test(rest)
    return {
      name,
      accepts: inPep440Range(constraints.map(toPep440).join(",")),
      isConditional: mayNotRun || name === "bundler" || verb?.includes("development") === true,
    }
  })
  return { name: /\.name\s*=\s*["']([\w.-]+)/.exec(text)?.[1], dependencies, hasUnnamed: /^[ \t]*gem\b/m.test(text) }
}

export const gemfile: ManifestKind = {
  paths: /(^|\/)(Gemfile|gems\.rb|[^/]+\.gemspec)$/i,
  ecosystem: "RubyGems",
  lockedBy: ["Gemfile.lock"],
  remedy: run(bundlerLockCommand),
  read,
}
