/** For pure functions of outside text. Past `limit` results it starts afresh, so no caller can fill the memory. */
export const memoised = <Value extends NonNullable<unknown> | null>(
  limit: number,
  compute: (text: string) => Value,
): ((text: string) => Value) => {
  const results = new Map<string, Value>()
  return (text) => {
    const known = results.get(text)
    if (known !== undefined) return known
    if (results.size >= limit) results.clear()
    const result = compute(text)
    results.set(text, result)
    return result
  }
}
