import { occurrencesIn, type Snapshot, snapshotOf } from "@glacis/domain/inventory/fix/outcome"
import { type FixPlan, planFix } from "@glacis/domain/inventory/fix/plan-fix"
import { toStanding } from "@glacis/domain/inventory/fix/risk"
import { keyOf, type Release } from "@glacis/domain/inventory/fix/tree"
import type { DependencyGraph } from "@glacis/domain/inventory/graph/graph"
import type { Inventory } from "@glacis/domain/inventory/inventory"
import type { ScanReport } from "@glacis/domain/inventory/scan"
import { Effect } from "effect"
import type { Backend } from "../../backend/backend.ts"
import type { Settings } from "../../settings/settings.ts"
import { judgeInventory } from "../judge-inventory.ts"
import { withOwnRegistries } from "../own-registries.ts"
import type { OpenTarget, Target } from "./target.ts"
import { openCargo } from "./targets/cargo-target.ts"
import { openGoModule } from "./targets/go-target.ts"
import { mavenOpener } from "./targets/maven-target.ts"
import { openNpm, openPnpm, openYarn } from "./targets/npm-targets.ts"
import { openPoetry, openRequirements, openUv } from "./targets/python-targets.ts"

const openers: ReadonlyMap<string, OpenTarget> = new Map([
  ["package-lock.json", openNpm],
  ["pnpm-lock.yaml", openPnpm],
  ["yarn.lock", openYarn],
  ["requirements.txt", openRequirements],
  ["poetry.lock", openPoetry],
  ["uv.lock", openUv],
  ["go.mod", openGoModule],
  ["Cargo.lock", openCargo],
])

export interface PlannedFix {
  readonly target: Target
  readonly plan: FixPlan
  readonly before: Snapshot
}

export interface PlanOptions {
  readonly settings: Settings
  readonly major: boolean
  /** Told how many releases have been weighed for a file so far. */
  readonly onProgress?: (file: string, releases: number) => void
}

/** Plans the fix of each project of a scan that has findings. It asks their registries, and changes nothing. */
export const planFixes = Effect.fnUntraced(function* (
  backend: Backend,
  inventory: Inventory,
  report: ScanReport,
  { settings, major, onProgress }: PlanOptions,
) {
  const { environment } = settings
  const { packages } = yield* withOwnRegistries(inventory, environment)

  const planFor = Effect.fnUntraced(function* (graph: DependencyGraph, open: OpenTarget) {
    const ownRegistries = new Map(
      packages.flatMap(({ name, registry, files }) =>
        registry && files.includes(graph.file) ? [[name, registry]] : [],
      ),
    )
    const target = yield* open(graph, { settings, ownRegistries })
    const { project, catalogue } = target
    let weighed = 0
    const judge = Effect.fnUntraced(function* (releases: ReadonlyArray<Release>) {
      const asked = releases.map(({ name, version }) => {
        return { ecosystem: project.ecosystem, name, version, registry: ownRegistries.get(name), files: [graph.file] }
      })
      const judged = yield* judgeInventory(
        backend,
        { packages: asked, unchecked: [] },
        { environment, purpose: "look" },
      )
      weighed += releases.length
      onProgress?.(project.file, weighed)
      return judged.evaluations.flatMap(({ results }) => results).map(toStanding)
    })
    const before = snapshotOf(report, target.scanned)
    const standings = new Map(before.releases.map((release) => [keyOf(release), release]))
    return { target, before, plan: yield* planFix(project, { catalogue, judge, standings }, { major }) }
  }, Effect.scoped)

  const poms = (report.graphs ?? []).flatMap(({ format, file }) => (format === "pom.xml" ? [file] : []))
  const openMaven = yield* mavenOpener(poms, environment)
  const planned: Array<PlannedFix> = []
  for (const graph of report.graphs ?? []) {
    const open = graph.format === "pom.xml" ? openMaven : openers.get(graph.format)
    const isPlanned = planned.some(({ target }) => target.scanned.includes(graph.file))
    if (open && !isPlanned && occurrencesIn(snapshotOf(report, [graph.file])).length > 0)
      planned.push(yield* planFor(graph, open))
  }
  return planned
})
