import { plural } from "@glacis/domain/kernel/text"

/** Ten for each entry of the largest file. Names that many entries share can make far more of a small one. */
const mostEdges = 1_000_000

/** Where a file names a dependency without its version, the link goes to each entry of that name. */
const mostEntriesOfOneName = 64

/** The ids of a file's entries, by the names that dependencies know them by. */
export class IdIndex {
  readonly #ids = new Map<string, Array<string>>()
  #edges = 0

  constructor(named: Iterable<readonly [name: string, id: string]> = []) {
    for (const [name, id] of named) this.add(name, id)
  }

  /** Past the limit the edges would grow with the square of the entries. Those left out have no known scope. */
  add(name: string, id: string): void {
    const ids = this.#ids.get(name)
    if (ids === undefined) this.#ids.set(name, [id])
    else if (ids.length < mostEntriesOfOneName && !ids.includes(id)) ids.push(id)
  }

  readonly idsOf = (name: string): ReadonlyArray<string> => {
    const ids = this.#ids.get(name) ?? []
    this.#edges += ids.length
    if (this.#edges > mostEdges) throw new Error(`it has more than the limit of ${plural(mostEdges, "edge")}`)
    return ids
  }
}
