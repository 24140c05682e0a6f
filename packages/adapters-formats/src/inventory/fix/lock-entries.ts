import type { Release } from "@glacis/domain/inventory/fix/tree"
import { packageOf } from "./package-json.ts"

export const isBerryLock = (text: string): boolean => /^__metadata:/m.test(text)

/** Yarn and pnpm resolve anew what their lockfile lacks. Neither has a command that reaches every copy of a release. */

export const withoutYarnEntries = (text: string, { name, version }: Release): string =>
  text
    .split(/^(?=[^\s#])/m)
    .filter((block) => {
      const [, key = "", range = ""] = /^"?(@?[^@\s]+)@([^",]*)/.exec(block) ?? []
      return name !== packageOf(key, range) || version !== /^ +version:? "?([^"\s]+)/m.exec(block)?.[1]
    })
    .join("")

export const withoutPnpmEntries = (text: string, { name, version }: Release): string =>
  text
    .split(/^(?=(?: {2})?[^\s#])/m)
    .filter((block) => {
      const [, key, locked] =
        /^ {2}'?\/?((?:@[^/\s]+\/)?[^@/\s]+)[@/](\d[\w.+-]*?)(?:[(_].*|'?):(?: \{\})?\r?$/m.exec(block) ?? []
      return key !== name || locked !== version || /^ {4}path:/m.test(block)
    })
    .join("")
