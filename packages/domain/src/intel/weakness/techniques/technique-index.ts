import type { AttackMatrix, Technique } from "../catalogues.ts"

export interface TechniqueIndex {
  readonly find: (id: string) => Technique | undefined
  /** The current parent techniques for ids of any age and depth. Those that lead to none are dropped. */
  readonly resolve: (ids: ReadonlyArray<string>) => ReadonlyArray<string>
}

export const parentTechniqueId = (id: string): string => id.replace(/\..*/, "")

export const indexTechniques = (matrices: Readonly<Record<string, AttackMatrix>>): TechniqueIndex => {
  const techniques = new Map(Object.values(matrices).flatMap((m) => m.techniques.map((one) => [one.id, one] as const)))
  const successors = new Map(Object.values(matrices).flatMap((matrix) => Object.entries(matrix.successors)))
  const latest = (id: string): string => {
    // Iterating a Set also visits what is added meanwhile, and stops on a cycle of successors.
    const line = new Set([id])
    for (const step of line) line.add(successors.get(step) ?? step)
    return [...line].at(-1) ?? id
  }
  return {
    find: (id) => techniques.get(id),
    resolve: (ids) => [...new Set(ids.map((id) => parentTechniqueId(latest(id))))].filter((id) => techniques.has(id)),
  }
}
