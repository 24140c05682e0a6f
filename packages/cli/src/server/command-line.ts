import { basename, relative } from "node:path"

const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)

/** A command that works where this process was started. A clone has no `glacis` on its PATH, nor has a user of npx. */
export const commandLine = (words: ReadonlyArray<string>): string => {
  const script = process.argv[1] ?? ""
  const isInstalled = basename(script) === "glacis" && !script.includes("node_modules")
  const nearby = relative(process.cwd(), script)
  const program = isInstalled ? ["glacis"] : ["node", nearby.startsWith("..") ? script : nearby]
  return [...program, ...words].map(quoted).join(" ")
}
