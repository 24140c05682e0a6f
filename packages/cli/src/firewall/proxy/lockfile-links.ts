import { chmodSync, readdirSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { maxLockfileBytes } from "@glacis/adapters-formats/packages/lockfile-limits"
import type { Upstreams } from "@glacis/adapters-upstream/firewall/proxy/package-indexes"
import { Effect, Result } from "effect"
import { CommandFailed } from "../../terminal/output.ts"
import { type ProxyLink, proxyLinksIn, withoutProxyLinks } from "./proxy-links.ts"

const lockfileNames =
  /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|(yarn|bun|uv|poetry|Pipfile)\.lock|pylock.*\.toml|.*(requirements|constraints).*\.txt)$/

const entriesOf = (folder: string) =>
  Result.getOrElse(
    Result.try(() => readdirSync(folder, { withFileTypes: true })),
    () => [],
  )

const mostFolders = 2000

/** Nearest first, and only so far, since the folder may be a whole home. */
export const lockfilesNear = (root: string, folderLimit = mostFolders): ReadonlyArray<string> => {
  const [found, folders]: [Array<string>, Array<string>] = [[], [root]]
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name)
      if (lockfileNames.test(entry.name)) found.push(path)
      else if (entry.isDirectory() && !/^(\..*|node_modules|site-packages)$/.test(entry.name)) {
        if (folders.length < folderLimit) folders.push(path)
      }
    }
  }
  return found
}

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
export const unlink = Effect.fnUntraced(function* (upstreams: Upstreams, { path, content, links }: LinkedFile) {
  const portable = yield* withoutProxyLinks(upstreams, content, links)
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
