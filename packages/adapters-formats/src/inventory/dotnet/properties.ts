import { distinct } from "@glacis/domain/kernel/lenient"
import type { Property } from "./msbuild-file.ts"

const [mostValues, longestValue] = [8, 1024]

const reference = /\$\(([\w.-]+)\)/

/** MSBuild's properties. One that is set under a condition keeps every value that it may have. */
export class Properties {
  readonly #values = new Map<string, ReadonlyArray<string>>()
  readonly #alwaysSet = new Set<string>()

  set({ name, value, isConditional }: Property): void {
    if (!isConditional) this.#alwaysSet.add(name)
    const earlier = isConditional ? (this.#values.get(name) ?? []) : []
    const values = distinct([...earlier, ...this.expand(value)])
    this.#values.set(name, values.length > mostValues ? [`$(${name})`] : values)
  }

  /** Whether a switch is on, however the conditions turn out. Undefined if it may be unset, and is never set to off. */
  isSurelyOn(name: string): boolean | undefined {
    const key = name.toLowerCase()
    const values = this.#values.get(key)?.map((value) => value.toLowerCase())
    if (values?.some((value) => value !== "true")) return false
    return this.#alwaysSet.has(key) || undefined
  }

  /** What a text can stand for. A reference that cannot be resolved stays as it is written. */
  expand(text: string): ReadonlyArray<string> {
    let results: ReadonlyArray<string> = [""]
    for (const [index, part] of text.split(reference).entries()) {
      const values = index % 2 === 0 ? [part] : (this.#values.get(part.toLowerCase()) ?? [`$(${part})`])
      results = results.flatMap((start) => values.map((value) => start + value))
      if (results.length > mostValues || results.some(({ length }) => length > longestValue)) return [text]
    }
    return results
  }
}
