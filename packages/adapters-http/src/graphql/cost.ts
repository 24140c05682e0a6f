import { Record as Records } from "effect"
import {
  type DocumentNode,
  type FieldNode,
  isExecutableDefinitionNode,
  Kind,
  type OperationDefinitionNode,
  type SelectionSetNode,
  valueFromASTUntyped,
} from "graphql"

/** The depth is that of the introspection query which tools send. */
export const queryLimits = { tokens: 5000, selections: 2000, depth: 16, queries: 50, cost: 100_000 }

/** The rows of a page that names no limit. */
const usualRows = 20

/** An alias can repeat a wide field, which no plain selection does. */
const aliasCost = 10

type Variables = Readonly<Record<string, unknown>>

interface Selected {
  readonly field: FieldNode
  readonly root: FieldNode
  readonly depth: number
}

/**
 * Walks the selections with fragments expanded. It is lazy, because a few fragments that spread each other can expand
 * to more than could ever be walked.
 */
function* selectionsIn(
  { selections }: SelectionSetNode,
  fragments: ReadonlyMap<string, SelectionSetNode>,
  parent?: Selected,
): Generator<Selected | undefined> {
  for (const node of selections) {
    const selected =
      node.kind === Kind.FIELD
        ? { field: node, root: parent?.root ?? node, depth: (parent?.depth ?? 0) + 1 }
        : undefined
    yield selected
    const inner = node.kind === Kind.FRAGMENT_SPREAD ? fragments.get(node.name.value) : node.selectionSet
    if (inner !== undefined) yield* selectionsIn(inner, fragments, selected ?? parent)
  }
}

const rowsOf = ({ arguments: given = [] }: FieldNode, variables: Variables): number => {
  const sizes = given.map(({ name, value }) => {
    const plain = valueFromASTUntyped(value, variables)
    if (Array.isArray(plain)) return plain.length
    return name.value === "limit" && typeof plain === "number" ? plain : 0
  })
  return Math.max(usualRows, ...sizes)
}

const defaultsOf = ({ variableDefinitions = [] }: OperationDefinitionNode): Variables =>
  Records.fromIterableWith(variableDefinitions, ({ variable, defaultValue }) => [
    variable.name.value,
    defaultValue && valueFromASTUntyped(defaultValue),
  ])

const operationExcess = (selected: ReadonlyArray<Selected>, variables: Variables): string | undefined => {
  const roots = selected.filter(({ depth }) => depth === 1)
  if (roots.length > queryLimits.queries) return `asks for more than ${queryLimits.queries} things at once`
  const rows = new Map(roots.map(({ field }) => [field, rowsOf(field, variables)]))
  const cost = selected
    .filter(({ depth }) => depth > 1)
    .reduce((sum, { field, root }) => sum + (rows.get(root) ?? 0) * (field.alias ? aliasCost : 1), 0)
  return cost > queryLimits.cost ? `costs ${cost} (fields times rows), and the limit is ${queryLimits.cost}` : undefined
}

/**
 * Says which limit a document exceeds, if any. It runs before validation, because validation's own work must be bounded
 * too.
 */
export const excessOf = ({ definitions }: DocumentNode, variables: Variables): string | undefined => {
  const executable = definitions.filter(isExecutableDefinitionNode)
  const fragments = new Map(
    executable.flatMap((node) =>
      node.kind === Kind.FRAGMENT_DEFINITION ? [[node.name.value, node.selectionSet]] : [],
    ),
  )
  let walked = 0
  for (const definition of executable) {
    const selected: Array<Selected> = []
    for (const next of selectionsIn(definition.selectionSet, fragments)) {
      if (++walked > queryLimits.selections) return `has more than ${queryLimits.selections} selections`
      if ((next?.depth ?? 0) > queryLimits.depth) return `is more than ${queryLimits.depth} levels deep`
      if (next !== undefined) selected.push(next)
    }
    if (definition.kind !== Kind.OPERATION_DEFINITION) continue
    const excess = operationExcess(selected, { ...defaultsOf(definition), ...variables })
    if (excess !== undefined) return excess
  }
  return undefined
}
