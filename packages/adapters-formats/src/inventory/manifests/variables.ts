import { maxVersionLength } from "@glacis/domain/packages/versions/version"
import type { Dependency } from "./manifest.ts"

const mostSteps = 32

const reference = /\$\{([^{}]*)\}|\$([\w.]+)/

/** What a text can stand for. Undefined if a variable is unknown, or refers to itself. */
const expand = (
  text: string,
  valuesOf: (variable: string) => ReadonlyArray<string>,
): ReadonlyArray<string> | undefined => {
  const [pending, done]: [Array<string>, Array<string>] = [[text], []]
  for (const each of pending) {
    if (each.length > maxVersionLength) return undefined
    const found = reference.exec(each)
    if (found === null) {
      done.push(each)
      continue
    }
    const values = valuesOf(found[1] ?? found[2] ?? "")
    if (values.length === 0 || pending.length + values.length > mostSteps) return undefined
    pending.push(...values.map((value) => each.replace(reference, () => value)))
  }
  return done
}

/** The dependency with the versions that its `wanted` comes to. */
export const withVariables = (
  dependency: Dependency,
  valuesOf: (variable: string) => ReadonlyArray<string>,
): Dependency => {
  const { wanted } = dependency
  const tests = wanted && expand(wanted.written, valuesOf)?.map(wanted.read)
  return tests ? { ...dependency, accepts: (version) => tests.some((test) => test?.(version) ?? true) } : dependency
}
