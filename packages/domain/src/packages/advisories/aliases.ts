interface Aliased {
  readonly id: string
  readonly aliases: ReadonlyArray<string>
}

/** Groups records that describe one vulnerability. Aliasing is symmetric and transitive. */
export const groupByAlias = <Item>(
  items: ReadonlyArray<Item>,
  recordOf: (item: Item) => Aliased,
): ReadonlyArray<ReadonlyArray<Item>> => {
  const parents = new Map<string, string>()
  const rootOf = (id: string): string => {
    let root = id
    for (let parent = parents.get(root); parent !== undefined; parent = parents.get(root)) root = parent
    return root
  }
  for (const { id, aliases } of items.map(recordOf)) {
    for (const alias of aliases) {
      // The new id is attached under the existing root, which keeps the tree flat when thousands share one alias.
      if (rootOf(alias) !== rootOf(id)) parents.set(rootOf(id), rootOf(alias))
    }
  }
  const groups = new Map<string, Array<Item>>()
  for (const item of items) {
    const root = rootOf(recordOf(item).id)
    const group = groups.get(root)
    if (group === undefined) groups.set(root, [item])
    else group.push(item)
  }
  return [...groups.values()]
}
