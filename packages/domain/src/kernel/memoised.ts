/**
 * Remembers a pure function. Past `limit` results it starts afresh, so no caller can fill the memory. Inputs are told
 * apart as the keys of a Map are, or by `keyOf`.
 *
 * At module level, use it only for text. What is derived from loaded data belongs to the object that was compiled from
 * that data, such as a dossier, and is dropped with it.
 */
export const memoised = <Input, Value extends NonNullable<unknown> | null>(
  limit: number,
  compute: (input: Input) => Value,
  keyOf?: (input: Input) => string,
): ((input: Input) => Value) => {
  const results = new Map<Input | string, Value>()
  return (input) => {
    const key = keyOf === undefined ? input : keyOf(input)
    const known = results.get(key)
    if (known !== undefined) return known
    if (results.size >= limit) results.clear()
    const result = compute(input)
    results.set(key, result)
    return result
  }
}
