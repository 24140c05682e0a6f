import { dangling, type Entry, local, notFromRegistry, type Reader, release, unreadable } from "../reader.ts"

const sourceSections = ["GEM", "GIT", "PATH", "PLUGIN SOURCE"]

const toEntry = (section: string, remote: string, line: string): Entry => {
  // What follows a hyphen is the platform, as in `1.13.0-x86_64-linux`.
  const [, name, version] = /^(\S+) \(([^-)]+)(?:-[^)]*)?\)$/.exec(line) ?? []
  if (name === undefined) return unreadable(line)
  if (section === "PATH") return local(name)
  return section === "GEM" ? release("RubyGems", name, version) : notFromRegistry(name, remote)
}

const read = ({ text }: { readonly text: string }): ReadonlyArray<Entry> => {
  if (!/^ +specs:|^DEPENDENCIES\n(?! )/m.test(text)) throw new Error("it has no specs section")
  const entries: Array<Entry> = []
  const named: Array<string> = []
  let [section, remote] = ["", ""]
  for (const line of text.split("\n")) {
    const [content, indent] = [line.trim(), line.search(/\S/)]
    if (indent === 0) section = content
    else if (!sourceSections.includes(section)) continue
    else if (content.startsWith("remote: ")) remote = content.slice("remote: ".length)
    else if (indent === 4) entries.push(toEntry(section, remote, content))
    else if (indent === 6) named.push(content.replace(/ .*/, ""))
  }
  // Bundler never locks itself.
  return [
    ...entries,
    ...dangling(named, ["bundler", ...entries.flatMap((entry) => ("name" in entry ? entry.name : []))]),
  ]
}

export const gemfileLock: Reader = {
  format: "Gemfile.lock",
  paths: /(^|\/)(Gemfile\.lock|gems\.locked)$/i,
  entryMark: /^ {4}\S/,
  recognises: ({ text }) => /^(GEM|GIT|PATH)$/m.test(text) && /^ {2}specs:/m.test(text),
  read,
}
