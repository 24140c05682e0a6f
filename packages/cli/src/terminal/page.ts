import type { Page } from "@glacis/domain/kernel/paging"
import { Effect } from "effect"
import { Flag } from "effect/cli"
import { notify, print, printJson } from "./output.ts"
import { type Cell, heading, table } from "./table.ts"

export const offsetFlag = Flag.Int("offset").pipe(Flag.withDescription("How many to skip"), Flag.withDefault(0))

/** Prints one page of a list under these titles, and says so when there is more. */
export const printPage = Effect.fnUntraced(function* <Item>(
  page: Page<Item>,
  { json, offset = 0 }: { readonly json: boolean; readonly offset?: number },
  columns: Readonly<Record<string, (item: Item) => Cell>>,
) {
  if (json) return yield* printJson(page)
  const rows = page.items.map((item) => Object.values(columns).map((cell) => cell(item)))
  yield* print(rows.length === 0 ? "None" : table([heading(...Object.keys(columns)), ...rows]))
  const next = offset + rows.length
  if (next < page.total) yield* notify(`${page.total - next} more: add --offset ${next}`)
})
