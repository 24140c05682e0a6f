/** One request for an artifact, whether its version won or lost. */
export interface ScopedEdge {
  /** Absent for the module's own dependencies. */
  readonly from: string | undefined
  readonly to: string
  readonly scope: string
  /** A scope from the module's `dependencyManagement` holds whatever leads to the artifact. */
  readonly isScopeManaged: boolean
}

const widestLast = ["system", "test", "provided", "runtime", "compile"]

/** A scope that Maven does not know is on no test's class path alone, so it counts as the widest. */
const widthOf = (scope: string): number => (widestLast.includes(scope) ? widestLast.indexOf(scope) : widestLast.length)

const derive = (parent: string, { scope, isScopeManaged }: ScopedEdge): string => {
  if (isScopeManaged || scope === "system" || parent === "compile") return scope
  return parent === "test" || parent === "provided" ? parent : "runtime"
}

/** The scope of each artifact: the one that the module declares, or else the widest that any request gives it. */
export const scopesOf = (edges: ReadonlyArray<ScopedEdge>): ReadonlyMap<string, string> => {
  const scopes = new Map<string, string>()
  const below = new Map<string, Array<ScopedEdge>>()
  for (const edge of edges) {
    if (edge.from !== undefined)
      below
        .set(edge.from, below.get(edge.from) ?? [])
        .get(edge.from)
        ?.push(edge)
    else if (!scopes.has(edge.to)) scopes.set(edge.to, edge.scope)
  }
  const declared = new Set(scopes.keys())
  const pending = [...scopes]
  for (const [parent, parentScope] of pending) {
    for (const edge of below.get(parent) ?? []) {
      const [scope, known] = [derive(parentScope, edge), scopes.get(edge.to)]
      if (declared.has(edge.to) || (known !== undefined && widthOf(known) >= widthOf(scope))) continue
      scopes.set(edge.to, scope)
      pending.push([edge.to, scope])
    }
  }
  return scopes
}
