import { type NavigateOptions, useSearchParams } from "react-router"
import type { Paging } from "./lists/data-table.tsx"

interface Filters {
  readonly get: (name: string) => string | undefined
  /** The value, if it is one of these. */
  readonly oneOf: <Value extends string>(name: string, values: ReadonlyArray<Value>) => Value | undefined
  /** An empty value drops its filter. A change of filters goes back to the first page. */
  readonly set: (changes: Readonly<Record<string, string | null | undefined>>, options?: NavigateOptions) => void
}

/** Filters live in the address, so that a view can be linked to and the back button works. */
export const useFilters = (): Filters => {
  const [parameters, setParameters] = useSearchParams()
  return {
    get: (name) => parameters.get(name) || undefined,
    oneOf: (name, values) => values.find((value) => value === parameters.get(name)),
    set: (changes, options) => {
      // The router's own copy lags behind two changes in quick succession.
      const next = new URLSearchParams(location.search)
      next.delete("page")
      for (const [name, value] of Object.entries(changes)) {
        if (value) next.set(name, value)
        else next.delete(name)
      }
      setParameters(next, { preventScrollReset: true, ...options })
    },
  }
}

/** `name` tells two tables of one page apart. */
export const usePaging = (limit = 20, name = "page"): Paging => {
  const { get, set } = useFilters()
  const page = Math.max(1, Number.parseInt(get(name) ?? "", 10) || 1)
  return {
    limit,
    offset: (page - 1) * limit,
    goTo: (next, options) => set({ page: get("page"), [name]: next === 1 ? null : String(next) }, options),
  }
}
