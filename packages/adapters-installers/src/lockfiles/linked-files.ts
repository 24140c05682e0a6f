import { chmodSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs"
import { basename } from "node:path"
import { maxLockfileBytes } from "@glacis/domain/inventory/file-limit"
import { Effect, Result } from "effect"
import { InstallerFailed } from "../installer-failed.ts"
import { filesNear } from "../project/files-near.ts"
import { type FindUpstream, type ProxyLink, proxyLinksIn, withoutProxyLinks } from "./proxy-links.ts"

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
export const unlink = Effect.fnUntraced(function* (findUpstream: FindUpstream, { path, content, links }: LinkedFile) {
  const portable = yield* withoutProxyLinks(findUpstream, content, links)
  yield* Effect.try({
    try: () => {
      const target = realpathSync(path)
      const draft = `${target}.${process.pid}`
      writeFileSync(draft, portable, "latin1")
      chmodSync(draft, statSync(target).mode)
      renameSync(draft, target)
    },
    catch: (error) => new InstallerFailed({ detail: `Cannot take the proxy's address out of ${path}: ${error}` }),
  })
})

/** Yarn 1, bun and uv fetch a locked package from the address beside it, whatever their registry is. */
export const leadsPastProxy = (path: string): boolean =>
  /\/(yarn|bun|uv)\.lock$/.test(path) && /(?:resolved|url =|",) "https?:\/\/(?![^"]*\/registry\/)/.test(contentOf(path))
