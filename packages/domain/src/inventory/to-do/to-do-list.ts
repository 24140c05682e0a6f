import { Array as Arrays, Order, Struct } from "effect"
import { compareText, plural } from "../../kernel/text.ts"
import { refuses, strengthOf } from "../../policy/action.ts"
import { type Edge, labelOf } from "../graph/graph.ts"
import { knownVerdict, type ScanReport, type ScanResult } from "../scan.ts"
import { gravestFirst, releaseLabel, toEntry } from "./entry.ts"
import type { ToDoEntry, ToDoGroup, ToDoList } from "./to-do-view.ts"

export const needsAttention = (result: ScanResult): boolean =>
  Boolean(result.findings?.length || result.notes?.length) || knownVerdict(result).action !== "allow"

const isNotice = (result: ScanResult): boolean => {
  const { action, decided_by } = knownVerdict(result)
  const isSuspicious = Boolean(result.mpi.threat_type || result.trust_context.typosquat_of)
  const isNamesake = action === "warn" && decided_by?.kind === "default"
  return !result.findings?.length || Boolean(result.notes?.length) || isSuspicious || isNamesake
}

type Head = Pick<ToDoGroup, "ecosystem" | "package" | "version" | "dev" | "direct" | "location" | "other_locations">

type Judged = Pick<ScanReport, "results" | "graphs" | "summary">

type Members = Arrays.NonEmptyReadonlyArray<ToDoEntry>

const headOf = (entry: ToDoEntry): Head =>
  Struct.pick(entry, ["ecosystem", "package", "version", "dev", "direct", "location", "other_locations"])

/** What the projects ask for, by label. A dependency from git or a folder has no result, and is known from here alone. */
const declaredIn = (graphs: ScanReport["graphs"]): ReadonlyMap<string, Edge> =>
  new Map(
    graphs.flatMap(({ components }) =>
      components
        .flatMap(({ kind, dependencies }) => (kind === "project" ? dependencies : []))
        .map((edge) => [labelOf(components[edge.to] ?? { name: "" }), edge]),
    ),
  )

const unjudgedHead = (label: string, members: Members, edge: Edge | undefined): Head => ({
  ecosystem: members[0].ecosystem,
  package: label,
  version: "",
  dev: edge === undefined || edge.dev === null ? null : edge.dev === true,
  direct: true,
  location: edge?.location ?? null,
  other_locations: 0,
})

const newFirst = Order.mapInput(Order.flip(Order.Boolean), (item: { readonly new: boolean }) => item.new)

const strongestFirst = Order.mapInput(Order.flip(Order.Number), ({ action }: Pick<ToDoEntry, "action">) =>
  strengthOf(action),
)

const entryOrder = Order.combineAll<ToDoEntry>([newFirst, strongestFirst, gravestFirst])

const adviceFor = (own: ToDoEntry | undefined, below: number): string => {
  if (own === undefined) return `${plural(below, "finding")} below it`
  if (below === 0) return own.advice
  return `${own.move_to === "" ? "" : "or later "}${own.advice}; ${below} more below`
}

const toGroup = (head: Head, members: Members): ToDoGroup => {
  const own = members.find((entry) => entry.package === head.package && entry.version === head.version)
  const findings = members.reduce((sum, entry) => sum + entry.findings, 0)
  const below = findings - (own?.findings ?? 0)
  const packages = Arrays.sort(members, entryOrder)
  return {
    ...head,
    action: Arrays.min(members, strongestFirst).action,
    new: packages[0].new,
    findings,
    move_to: own?.move_to ?? "",
    clears: own?.clears ?? 0,
    advice: adviceFor(own, below),
    below,
    package_count: members.length,
    packages,
  }
}

const groupOrder = Order.combineAll<ToDoGroup>([
  newFirst,
  Order.mapInput(Order.Number, ({ dev }) => [false, null, true].indexOf(dev)),
  strongestFirst,
  Order.mapInput(gravestFirst, ({ packages }) => packages[0]),
  Order.mapInput(Order.flip(Order.Number), ({ findings }) => findings),
])

const keyOf = (ecosystem: string, label: string): string => `${ecosystem} ${label}`

const groupsOf = (
  entries: ReadonlyArray<ToDoEntry>,
  { results, graphs, summary }: Judged,
): ReadonlyArray<ToDoGroup> => {
  const declared = declaredIn(graphs)
  const directs = new Map(
    results.flatMap((result) => (result.direct ? [[keyOf(result.ecosystem, releaseLabel(result)), result]] : [])),
  )
  const isLeftOut = (ecosystem: string, label: string): boolean =>
    summary.dev_left_out !== undefined && declared.get(label)?.dev === true && !directs.has(keyOf(ecosystem, label))
  const groups = new Map<string, { label: string; members: Arrays.NonEmptyArray<ToDoEntry> }>()
  for (const entry of entries) {
    const via = entry.via.filter((label) => !isLeftOut(entry.ecosystem, label))
    const leads = entry.direct === true || via.length === 0
    for (const label of leads ? [releaseLabel(entry), ...via] : via) {
      const key = keyOf(entry.ecosystem, label)
      const group = groups.get(key)
      if (group === undefined) groups.set(key, { label, members: [entry] })
      else group.members.push(entry)
    }
  }
  return [...groups]
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, { label, members }]) => {
      const direct = directs.get(key)
      const judged = direct ? toEntry(direct) : members.find((entry) => releaseLabel(entry) === label)
      return toGroup(judged === undefined ? unjudgedHead(label, members, declared.get(label)) : headOf(judged), members)
    })
    .sort(groupOrder)
}

/** What to do about a scan. Every result that needs attention is in one of the lists, and may be in several groups. */
export const toDoList = (report: Judged): ToDoList => {
  const notable = report.results.filter(needsAttention).map((result) => ({ result, entry: toEntry(result) }))
  const entriesOf = (items: typeof notable) => items.map(({ entry }) => entry)
  const open = notable.filter(({ result }) => !result.in_baseline)
  const passing = open.filter(({ entry }) => !refuses(entry.action))
  return {
    // The console and MCP show only the first few, and malware mostly has no score to put it among those.
    stops: Arrays.sort(entriesOf(open.filter(({ entry }) => refuses(entry.action))), entryOrder),
    notices: entriesOf(passing.filter(({ result }) => isNotice(result))),
    groups: groupsOf(entriesOf(passing.filter(({ entry }) => entry.findings > 0)), report),
    baseline: entriesOf(notable.filter(({ result }) => result.in_baseline)),
    left_out: 0,
  }
}

/** The start of each list, and of each group's packages, for a reply that must stay small. */
export const abridged = (list: ToDoList, most: number, mostInGroup: number): ToDoList => ({
  stops: list.stops.slice(0, most),
  notices: list.notices.slice(0, most),
  groups: list.groups.slice(0, most).map(({ packages: [first, ...rest], ...group }) => ({
    ...group,
    packages: [first, ...rest.slice(0, mostInGroup - 1)],
  })),
  baseline: list.baseline.slice(0, most),
  left_out: [list.stops, list.notices, list.groups, list.baseline].reduce(
    (sum, { length }) => sum + Math.max(0, length - most),
    list.left_out,
  ),
})
