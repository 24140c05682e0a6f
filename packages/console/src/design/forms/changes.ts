const spelt = (value: unknown): string | undefined => JSON.stringify(value)

/**
 * The fields that differ from what a form began with; one that was taken out is undefined. A save sends these alone,
 * or it would undo what another admin has changed since the form was opened.
 */
export const changedFields = <Values extends object>(start: Values, edited: Values): Partial<Values> => {
  const changed: Partial<Values> = {}
  const both: Values = { ...start, ...edited }
  for (const name in both) {
    if (spelt(edited[name]) !== spelt(start[name])) changed[name] = edited[name]
  }
  return changed
}

/** For a list that the server replaces whole: the present one, with only what the form added to it and took from it. */
export const mergedList = <Item>(
  start: ReadonlyArray<Item>,
  edited: ReadonlyArray<Item>,
  present: ReadonlyArray<Item>,
): ReadonlyArray<Item> => {
  const has = (list: ReadonlyArray<Item>, item: Item): boolean => list.some((other) => spelt(other) === spelt(item))
  return [
    ...present.filter((item) => has(edited, item) || !has(start, item)),
    ...edited.filter((item) => !has(start, item) && !has(present, item)),
  ]
}
