import type { FixPlan } from "./plan-fix.ts"
import type { FixableProject } from "./project.ts"
import { addedTo, edgesNaming, keyOf, type Release, releasesOf } from "./tree.ts"

/** A displaced version is one that a package manager might take in place of the planned one. */
export type RoleOf = (release: Release) => "kept" | "displaced" | undefined

/** Left to itself, a package manager takes the newest version in a range, or stays with the one that it has. */
export const roleUnder = (project: FixableProject, plan: FixPlan): RoleOf => {
  const touched = new Set([...addedTo(project.tree, plan.tree), ...plan.changes].map(({ name }) => name))
  return (release) => {
    const { name, version } = release
    if (releasesOf(plan.tree).has(keyOf(release)))
      return releasesOf(project.tree).has(keyOf(release)) ? "kept" : undefined
    const isInReach = () =>
      edgesNaming(plan.tree, name).some(
        ({ link: { range } }) => range === undefined || project.ranges.fits(version, range),
      )
    return touched.has(name) && isInReach() ? "displaced" : undefined
  }
}
