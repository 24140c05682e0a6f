import { useState } from "react"

export interface Selection<Row> {
  /** In the order in which they were ticked, from whichever page. */
  readonly chosen: ReadonlyArray<Row>
  readonly has: (row: Row) => boolean
  readonly tick: (rows: ReadonlyArray<Row>, on: boolean) => void
}

/** Keeps the rows themselves, because those of other pages are no longer at hand. */
export const useSelection = <Row extends { readonly id: string }>(): Selection<Row> => {
  const [chosen, setChosen] = useState<ReadonlyArray<Row>>([])
  const among = (rows: ReadonlyArray<Row>, row: Row): boolean => rows.some(({ id }) => id === row.id)
  return {
    chosen,
    has: (row) => among(chosen, row),
    tick: (rows, on) => setChosen((before) => [...before.filter((row) => !among(rows, row)), ...(on ? rows : [])]),
  }
}
