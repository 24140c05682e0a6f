import { xmlElements } from "../manifests/xml-elements.ts"
import { placed, type Reader, release, unreadable } from "../reader.ts"

/** It lists a project's own references and what they bring alike. */
export const packagesConfig: Reader = {
  format: "packages.config",
  paths: /(^|\/)packages(\.[^/]+)?\.config$/i,
  entryMark: /<package\s/,
  recognises: ({ text }) => /^\s*(<\?xml[^>]*>\s*)?(<!--[^>]*-->\s*)*<packages[\s/>]/.test(text.slice(0, 2000)),
  needsMarker: true,
  isForeign: ({ text }) => /^\s*[^<\s]/.test(text),
  read: ({ text }) =>
    xmlElements(text, /^package$/).flatMap(({ values, line }) => {
      const name = values.get("id")
      // The mark only keeps a package out of the project's own nuspec. Its assemblies may still be shipped.
      const dev = values.get("developmentdependency")?.toLowerCase() === "true" ? undefined : false
      return placed(
        { line, dev },
        name ? release("NuGet", name, values.get("version")) : unreadable(`line ${line}`, "the package has no id"),
      )
    }),
}
