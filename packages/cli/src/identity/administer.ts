import type { Page, PageRequest } from "@glacis/domain/kernel/paging"
import type { Overrides } from "@glacis/library/settings/settings"
import { Effect, Option } from "effect"
import { databaseFlags, jsonFlag } from "../backend/flags.ts"
import { type Backend, type BackendError, openBackend } from "../backend/open-backend.ts"
import { print, printJson } from "../terminal/output.ts"
import { type Cell, heading, table } from "../terminal/table.ts"

export const adminFlags = { ...databaseFlags, json: jsonFlag }

/** The body of every admin subcommand: open the database or the server, act, and print the result. */
export const administer = Effect.fnUntraced(function* <Result>(
  options: Overrides & { readonly json: boolean },
  act: (backend: Backend) => Effect.Effect<Result, BackendError>,
  describe: (result: Result) => string,
) {
  const { dataDir, preset } = options
  const result = yield* act(yield* openBackend({ dataDir, preset, org: Option.none() }))
  yield* options.json ? printJson(result) : print(describe(result))
}, Effect.scoped)

export const allPages = Effect.fnUntraced(function* <Item>(
  read: (page: PageRequest) => Effect.Effect<Page<Item>, BackendError>,
): Effect.fn.Return<Page<Item>, BackendError> {
  const items: Array<Item> = []
  while (true) {
    const page = yield* read({ limit: 200, offset: items.length })
    items.push(...page.items)
    if (page.items.length === 0 || items.length >= page.total) return { items, total: items.length }
  }
})

/** Shows one item, or a page of them, under the same headings. */
export const columns = <Item>(cells: Readonly<Record<string, (item: Item) => Cell>>) => {
  const page = ({ items }: Pick<Page<Item>, "items">): string =>
    items.length === 0
      ? "None"
      : table([heading(...Object.keys(cells)), ...items.map((item) => Object.values(cells).map((cell) => cell(item)))])
  return { page, one: (item: Item): string => page({ items: [item] }) }
}

export const confirmRemoval = ({ id }: { readonly id: string }): string => `Removed ${id}`
