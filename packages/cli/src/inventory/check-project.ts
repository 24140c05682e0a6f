import { nearbyFolders } from "@glacis/adapters-installers/project/walk"
import { plural } from "@glacis/domain/kernel/text"
import { readFound, search } from "@glacis/library/inventory/finder/read-projects"
import { Effect } from "effect"

const filesShown = 10

/** The files below this folder that a scan finds, and what would keep it from reading them. */
export const checkProjectFiles = Effect.gen(function* () {
  const found = yield* search(".", [], nearbyFolders)
  const { unchecked, broken } = yield* readFound(new Map([[".", found]]), [])
  const problems = [
    ...broken.map(({ reason }) => reason),
    ...unchecked.flatMap(({ gap, name, file, reason, remedy = "" }) =>
      gap === "unread_dependencies" ? [`${file}: ${name === file ? "" : `${name} `}${reason}. ${remedy}`.trim()] : [],
    ),
  ]
  const more = problems.length - filesShown
  return {
    files: found.files,
    problems: [
      ...problems.slice(0, filesShown),
      ...(more > 0 ? [`${plural(more, "more file")} cannot be read; \`glacis scan\` lists them`] : []),
      ...(found.isWhole ? [] : [`only the nearest ${plural(nearbyFolders, "folder")} were searched`]),
    ],
  }
})
