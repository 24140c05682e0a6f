import type { Release } from "@glacis/domain/inventory/fix/tree"
import { packageOf } from "./package-json.ts"

export const isBerryLock = (text: string): boolean => /^__metadata:/m.test(text)

/** Yarn resolves anew what its lockfile lacks, and keeps the rest. Yarn 1 has no command for that. */
export const withoutYarnEntries = (text: string, releases: ReadonlyArray<Release>): string =>
  text
    .split(/^(?=[^\s#])/m)
    .filter((block) => {
      const [, key = "", range = ""] = /^"?(@?[^@\s]+)@([^",]*)/.exec(block) ?? []
      const locked = /^ +version:? "?([^"\s]+)/m.exec(block)?.[1]
      return !releases.some(({ name, version }) => version === locked && name === packageOf(key, range))
    })
    .join("")
