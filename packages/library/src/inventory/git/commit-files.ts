import { posix } from "node:path"
import type { OpenFile } from "@glacis/adapters-formats/inventory/inventory"
import { tooLarge, UnreadableFile } from "@glacis/adapters-formats/inventory/read-lockfile"
import { maxLockfileBytes } from "@glacis/domain/inventory/file-limit"
import { Effect } from "effect"
import { absolute } from "../finder/exclusions.ts"
import { runGit } from "./run-git.ts"

/** The files of one commit, under the paths that they would have if it were checked out. */
export interface CommitFiles {
  /** Each path starts with `folder`, as those of a search do. */
  readonly below: (folder: string) => ReadonlyArray<string>
  readonly open: OpenFile
}

const maxRefLength = 1024

const isRef = (ref: string): boolean => ref.length <= maxRefLength && /^[^-^\p{Cc}]\P{Cc}*$/u.test(ref)

const fetchCommand = (ref: string): string => {
  const branch = /^(?:refs\/remotes\/)?origin\/([\w./-]+)$/.exec(ref)?.[1]
  if (branch !== undefined) return `git fetch --depth=1 origin +${branch}:refs/remotes/origin/${branch}`
  return /^[\da-f]{40,64}$/.test(ref) ? `git fetch --depth=1 origin ${ref}` : "git fetch --unshallow"
}

const missingRef = (ref: string, isShallow: boolean): string =>
  isShallow
    ? `This clone is shallow, and does not have ${ref}. Run \`${fetchCommand(ref)}\` first, or clone the whole history ` +
      "(`fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab)"
    : `This repository has no branch, tag or commit ${ref}. Check the name, or fetch it`

/** Reads git's objects alone, so the work tree, the index and the refs stay as they are, and no filter or hook runs. */
export const commitFiles = Effect.fnUntraced(function* (
  folder: string,
  ref: string,
): Effect.fn.Return<CommitFiles, UnreadableFile> {
  if (!isRef(ref))
    return yield* new UnreadableFile({ detail: "The baseline's ref is no name of a branch, tag or commit" })
  const git = (args: ReadonlyArray<string>, input?: string): Effect.Effect<Buffer, UnreadableFile> =>
    Effect.suspend(() => {
      const { status, stdout, stderr, error } = runGit(folder, args, input)
      if (status === 0) return Effect.succeed(stdout)
      const cause = stderr?.toString().trim() || (error?.message ?? "git failed")
      return Effect.fail(new UnreadableFile({ detail: `Cannot read ${ref} with git in ${folder}: ${cause}` }))
    })
  const about = yield* git(["rev-parse", "--is-shallow-repository", "--show-prefix"])
  const [shallow, prefix = ""] = about.toString().split("\n")
  const commit = yield* git(["rev-parse", "--verify", `${ref}^{commit}`]).pipe(
    Effect.map((id) => id.toString().trim()),
    Effect.mapError(() => new UnreadableFile({ detail: missingRef(ref, shallow === "true") })),
  )
  const inRepository = (path: string): string => posix.join(prefix, posix.relative(absolute(folder), absolute(path)))
  const all = (yield* git(["ls-tree", "-r", "-z", "--name-only", "--full-tree", commit])).toString().split("\0")
  return {
    below: (root) => {
      const start = posix.join(inRepository(root), "/").replace(/^\.\//, "")
      return all.flatMap((path) => (path.startsWith(start) ? posix.join(root, path.slice(start.length)) : []))
    },
    open: Effect.fnUntraced(function* (path) {
      const name = inRepository(path)
      if (/^\.\.\/|\n/.test(name)) return undefined
      const reply = yield* git(["cat-file", "--batch", "--follow-symlinks"], `${commit}:${name}\n`)
      const start = reply.indexOf("\n") + 1
      const size = /^[\da-f]+ blob (\d+)\n$/.exec(reply.toString("utf8", 0, start))?.[1]
      if (size === undefined) return undefined
      return Number(size) > maxLockfileBytes ? yield* tooLarge(path) : reply.subarray(start, start + Number(size))
    }),
  }
})
