import { type Entry, placed, type Reader, release } from "../reader.ts"
import { packageReferencesOf } from "./package-references.ts"

export const projectFilePaths = /\.(cs|fs|vb)proj$/i

/** Stands for the file being read, which has no name among its neighbours. */
const itself = "."

/** NuGet takes the lowest version that a range allows, so `1.2.0` and `[1.2.0, 2)` both install 1.2.0. */
const lowestOf = (range: string): string => /^\[\s*([^,\s\]]+)\s*[,\]]/.exec(range)?.[1] ?? range

/** A project's own references. What those bring is known only after a restore. */
export const projectFile: Reader = {
  format: "csproj",
  paths: projectFilePaths,
  recognises: () => false,
  read: (content): ReadonlyArray<Entry> =>
    packageReferencesOf(content, itself, content.text).flatMap(
      ({ name, version, isForTests, isForBuild, file, line }) =>
        placed(
          // A package that only the build asks for may still be needed by one that is shipped.
          {
            direct: true,
            dev: isForBuild && !isForTests ? undefined : isForTests,
            line,
            file: file === itself ? undefined : file,
          },
          release("NuGet", name, lowestOf(version)),
        ),
    ),
}
