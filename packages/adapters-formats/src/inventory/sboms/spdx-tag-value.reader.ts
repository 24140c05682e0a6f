import { dangling, type Reader } from "../reader.ts"
import { SyntaxFault } from "../syntax-errors.ts"
import { readSpdx } from "./spdx-document.ts"

interface Pair {
  readonly tag: string
  readonly value: string
  readonly line: number
}

/** A value between `<text>` and `</text>` may have many lines, and those may look like tags. */
function* pairsIn(text: string): Generator<Pair> {
  let openText: number | undefined
  for (const [index, written] of text.split("\n").entries()) {
    const line = written.trim()
    if (openText !== undefined) {
      if (line.includes("</text>")) openText = undefined
      continue
    }
    if (line === "" || line.startsWith("#")) continue
    const [, tag, value = ""] = /^(\w+)\s*:\s*(.*)/s.exec(line) ?? []
    if (tag === undefined) throw new SyntaxFault(index + 1, "it is not a tag and a value")
    if (value.startsWith("<text>") && !value.includes("</text>")) openText = index + 1
    yield { tag, value: value.replace(/^<text>|<\/text>$/g, ""), line: index + 1 }
  }
  if (openText !== undefined) throw new SyntaxFault(openText, "<text> is never closed")
}

const fields = new Map([
  ["SPDXID", "SPDXID"],
  ["PackageVersion", "versionInfo"],
  ["PrimaryPackagePurpose", "primaryPackagePurpose"],
  ["PackageDownloadLocation", "downloadLocation"],
  ["PackageLicenseConcluded", "licenseConcluded"],
  ["PackageLicenseDeclared", "licenseDeclared"],
])

interface Package {
  readonly line: number
  readonly values: Map<string, string>
  readonly externalRefs: Array<object>
  readonly checksums: Array<object>
}

const read: Reader["read"] = ({ text }) => {
  const [packages, relationships]: [Array<Package>, Array<Readonly<Record<string, string | undefined>>>] = [[], []]
  const defined = new Set<string>()
  let open: Package | undefined
  for (const { tag, value, line } of pairsIn(text)) {
    const [field, words] = [fields.get(tag), value.split(/:?\s+/, 3)]
    if (tag === "SPDXID" || tag === "SnippetSPDXID") defined.add(value)
    if (tag === "PackageName") {
      open = { line, values: new Map([["name", value]]), externalRefs: [], checksums: [] }
      packages.push(open)
    } else if (/^(FileName|SnippetSPDXID|LicenseID)$/.test(tag)) open = undefined
    else if (tag === "Relationship")
      relationships.push({ spdxElementId: words[0], relationshipType: words[1], relatedSpdxElement: words[2] })
    else if (tag === "ExternalRef") open?.externalRefs.push({ referenceLocator: words[2] })
    else if (tag === "PackageChecksum") open?.checksums.push({ algorithm: words[0], checksumValue: words[1] })
    else if (field !== undefined) open?.values.set(field, value)
  }
  // The format has no end mark, but every whole document describes something.
  if (packages.length === 0 && defined.size < 2) throw new Error("it has neither packages nor files")
  const document = {
    spdxVersion: "SPDX-2",
    packages: packages.map(({ values, externalRefs, checksums }) => ({
      ...Object.fromEntries(values),
      externalRefs,
      checksums,
    })),
    relationships,
  }
  const named = relationships
    .filter(({ relationshipType = "" }) => /DEPEND|DESCRIBES/.test(relationshipType))
    .flatMap(({ spdxElementId = "", relatedSpdxElement = "" }) => [spdxElementId, relatedSpdxElement])
    .filter((id) => id.startsWith("SPDXRef-") && id !== "SPDXRef-DOCUMENT")
  return [...readSpdx(document, (rank) => packages[rank]?.line), ...dangling(named, defined)]
}

export const spdxTagValue: Reader = {
  format: "SPDX tag-value",
  paths: /\.spdx(\.(tv|txt|tag))?$/i,
  entryMark: /^[ \t]*PackageName[ \t]*:/,
  needsMarker: true,
  recognises: ({ text }) => /^[ \t]*SPDXVersion[ \t]*:[ \t]*SPDX-[12]/m.test(text),
  read,
}
