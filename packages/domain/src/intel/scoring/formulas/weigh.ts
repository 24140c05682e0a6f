import { Record as Records } from "effect"

/** From 0 to 1, or null when its input is absent. */
export type ComponentValue = number | null

export type ComponentValues<Name extends string> = Readonly<Record<Name, ComponentValue>>

export interface Weighed<Name extends string> {
  /** From 0 to 100. */
  readonly score: number
  readonly components: ComponentValues<Name>
  readonly absent: ReadonlyArray<Name>
}

/**
 * An absent component adds nothing, and the other weights are not scaled up. If they were, loading a new source with a
 * low value would lower the sum.
 */
export const weightedSum = <Name extends string>(
  table: Readonly<Record<Name, number>>,
  components: ComponentValues<NoInfer<Name>>,
): number => {
  let sum = 0
  for (const name in table) sum += table[name] * (components[name] ?? 0)
  return Math.round(sum * 1000) / 10
}

export const weighAll = <Name extends string>(
  table: Readonly<Record<Name, number>>,
  components: ComponentValues<NoInfer<Name>>,
): Weighed<Name> => ({
  score: weightedSum(table, components),
  components,
  absent: Records.keys(table).filter((name) => components[name] === null),
})

/** Null when every input is absent, since 0 would claim something. */
export const weigh = <Name extends string>(
  table: Readonly<Record<Name, number>>,
  components: ComponentValues<NoInfer<Name>>,
): Weighed<Name> | null => {
  const weighed = weighAll(table, components)
  return weighed.absent.length === Records.size(table) ? null : weighed
}

export const ifKnown = <Input>(
  input: Input | null | undefined,
  toComponent: (known: Input) => number,
): ComponentValue => (input === undefined || input === null ? null : Math.min(1, Math.max(0, toComponent(input))))

/** The first few count most, and from `full` on more make no difference. */
export const saturating = (count: number | undefined, full: number): ComponentValue =>
  ifKnown(count, (known) => Math.log1p(Math.max(0, known)) / Math.log1p(full))

export const yesOrNo = (fact: boolean | undefined): ComponentValue => ifKnown(fact, Number)
