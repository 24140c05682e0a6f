import { chmodSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs"
import { basename } from "node:path"
import { maxLockfileBytes } from "@glacis/adapters-formats/inventory/lockfile-limits"
import { CommandFailed } from "@glacis/library/command-failed"
import type { Mount } from "@glacis/library/firewall/local-proxy"
import { Effect, Result } from "effect"
import { filesNear } from "../project/files-near.ts"
import { type ProxyLink, proxyLinksIn, withoutProxyLinks } from "./proxy-links.ts"

const lockfileNames =
  /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|(yarn|bun|uv|poetry|Pipfile)\.lock|pylock.*\.toml|.*(requirements|constraints).*\.txt)$/

export const mayHoldAddresses = (path: string): boolean => lockfileNames.test(basename(path))

export const lockfilesNear = (root: string, folderLimit?: number): ReadonlyArray<string> =>
  filesNear(root, lockfileNames, folderLimit)

export interface LinkedFile {
  readonly path: string
  readonly content: string
  readonly links: ReadonlyArray<ProxyLink>
}

/** As Latin-1, so that every other byte is written back as it was. */
export const contentOf = (path: string): string =>
  Result.getOrElse(
    Result.try(() => (statSync(path).size <= maxLockfileBytes ? readFileSync(path, "latin1") : "")),
    () => "",
  )

export const linkedFiles = (paths: Iterable<string>, origin?: string): ReadonlyArray<LinkedFile> =>
  [...paths].flatMap((path) => {
    const content = contentOf(path)
    const links = proxyLinksIn(content).filter((link) => origin === undefined || link.origin === origin)
    return links.length === 0 ? [] : [{ path, content, links }]
  })

/** A crash leaves the old content whole. */
export const unlink = Effect.fnUntraced(function* (mounts: ReadonlyArray<Mount>, { path, content, links }: LinkedFile) {
  const portable = yield* withoutProxyLinks(mounts, content, links)
  yield* Effect.try({
    try: () => {
      const target = realpathSync(path)
      const draft = `${target}.${process.pid}`
      writeFileSync(draft, portable, "latin1")
      chmodSync(draft, statSync(target).mode)
      renameSync(draft, target)
    },
    catch: (error) => new CommandFailed({ detail: `Cannot take the proxy's address out of ${path}: ${error}` }),
  })
})
