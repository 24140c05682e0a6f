import { type Declaration, managementKeyOf, type Section } from "./pom.ts"

/** Of several with one key, the last counts, in the position of the first. */
export const lastOfEachKey = <Each extends Declaration>(declarations: ReadonlyArray<Each>): ReadonlyArray<Each> => [
  ...new Map(declarations.map((each) => [managementKeyOf(each), each])).values(),
]

/** `own`, and then those of `others` whose key is new. The order matters: between equally near ones, the first wins. */
export const withOthers = <Each extends Declaration>(
  own: ReadonlyArray<Each>,
  others: ReadonlyArray<Each>,
): ReadonlyArray<Each> => {
  if (others.length === 0) return own
  const merged = new Map(own.map((each) => [managementKeyOf(each), each]))
  for (const other of others) {
    const key = managementKeyOf(other)
    if (!merged.has(key)) merged.set(key, other)
  }
  return [...merged.values()]
}

const overlaid = (own: ReadonlyArray<Declaration>, above: ReadonlyArray<Declaration>): ReadonlyArray<Declaration> =>
  above.length === 0 ? own : lastOfEachKey([...own, ...above])

export const withProfile = (own: Section, profile: Section): Section => ({
  properties: new Map([...own.properties, ...profile.properties]),
  dependencies: overlaid(own.dependencies, profile.dependencies),
  managed: overlaid(own.managed, profile.managed),
  modules: [...own.modules, ...profile.modules],
  repositories: [...profile.repositories, ...own.repositories],
})

export const withParent = (own: Section, parent: Section): Section => ({
  properties: new Map([...parent.properties, ...own.properties]),
  dependencies: withOthers(own.dependencies, parent.dependencies),
  managed: withOthers(own.managed, parent.managed),
  modules: own.modules,
  repositories: [...own.repositories, ...parent.repositories],
})

export const sizeOf = ({ properties, dependencies, managed, repositories }: Section): number =>
  1 + properties.size + dependencies.length + managed.length + repositories.length
