/** "2024-03-01" becomes "Mar 2024". */
const monthName = (date: Date): string =>
  date.toLocaleDateString("en-GB", { month: "short", year: "numeric", timeZone: "UTC" })

/** Sorts dated items into every month from the first day to the last, so that a quiet month keeps its place in a chart. */
export const byMonth = <Item>(
  items: ReadonlyArray<Item>,
  dayOf: (item: Item) => string | null,
  [first, last]: readonly [string, string],
): ReadonlyArray<{ readonly at: string; readonly items: ReadonlyArray<Item> }> => {
  const months = []
  for (const at = new Date(first.slice(0, 7)); at <= new Date(last); at.setUTCMonth(at.getUTCMonth() + 1)) {
    const prefix = at.toISOString().slice(0, 7)
    months.push({ at: monthName(at), items: items.filter((item) => dayOf(item)?.startsWith(prefix)) })
  }
  return months
}
