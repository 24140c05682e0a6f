import { readDeclarations } from "./declarations.js"

export const snapshotFile = new URL("../../packages/library/api.txt", import.meta.url)

// The bundler numbers names that meet in one chunk, and the numbers change with the chunks.
const textOf = ({ parts }) => parts.map(({ text }) => text.replace(/\$\d+\b/g, "")).join("\n")

const isPort = ({ name, file }) => file.declared.get(`${name}_base`)?.parts[0].text.includes("Context.ServiceClass")

/**
 * What a host compiles against: each entry's exports, and then the types that those mention, in order of name and
 * without comments. A port that no entry exports is Glacis's own business, and appears by its name alone.
 */
export const snapshotOf = (packageFolder) => {
  const { entries, isTypeOnly, usedBy } = readDeclarations(packageFolder)
  const exported = new Set([...entries.values()].flatMap((exports) => [...exports.values()]))
  const reached = new Set(exported)
  for (const declaration of reached) for (const used of usedBy(declaration)) if (!isPort(used)) reached.add(used)

  const section = (title, named) => [`// ${title}`, ...named.sort().map(([, text]) => text)].join("\n\n")
  const shownIn =
    (entry) =>
    ([name, declaration]) => [name, `export ${isTypeOnly(entry, name) ? "type " : ""}${name}\n${textOf(declaration)}`]
  const mentioned = [...reached].filter((declaration) => !exported.has(declaration))
  return `${[
    "// The published declarations. `npm run api` writes this file.",
    ...[...entries].map(([entry, exports]) => section(entry, [...exports].map(shownIn(entry)))),
    section(
      "Mentioned above, and not exported",
      mentioned.map((one) => [one.name.replace(/\$\d+$/, ""), textOf(one)]),
    ),
  ].join("\n\n")}\n`
}
