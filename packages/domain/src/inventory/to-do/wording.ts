import type { ToDoEntry, ToDoFinding, ToDoGroup } from "./to-do-view.ts"

// The phrases that every rendering of the list shares. They hold text from feeds and files, which the caller escapes.

/** Follows the package's name and version. */
export const moveText = ({ move_to, advice }: Pick<ToDoEntry, "move_to" | "advice">): string =>
  move_to === "" ? advice && `: ${advice}` : ` → ${move_to} ${advice}`.trimEnd()

export const ratingOf = ({ malware, severity, actively_exploited, undetermined }: ToDoFinding): string =>
  [
    malware ? "malware" : (severity?.toLowerCase() ?? "unrated"),
    ...(actively_exploited ? ["exploited"] : []),
    ...(undetermined ? ["may apply"] : []),
  ].join(", ")

/** The id of a group's worst finding, and the package that has it if that is not the group's own. */
export const findingLabel = ({ package: name, packages: [first] }: ToDoGroup): string =>
  `${first.worst?.id}${first.package === name ? "" : ` in ${first.package}`}`

const bringersShown = 2

/** Blank where the files say nothing. */
export const placeText = ({ dev, direct, via }: Pick<ToDoEntry, "dev" | "direct" | "via">): string => {
  const more = via.length > bringersShown ? ` and ${via.length - bringersShown} more` : ""
  return [
    dev !== null && (dev ? "development" : "production"),
    direct === true ? "direct" : direct === false && via.length === 0 && "indirect",
    via.length > 0 && `${direct ? "also " : ""}via ${via.slice(0, bringersShown).join(", ")}${more}`,
  ]
    .filter(Boolean)
    .join(", ")
}
