import { packageLock } from "../../support/records.ts"
import { brief, mutants, noise, oddValuesFor, valueAt, withValue } from "./mutate.ts"

let serial = 0
const unique = () => `made-${serial++}`

/** Values that mean something to the test's data, by field name. With any other, a call would stop at a 404 or 422. */
const meaningful = (ids) => ({
  cve_id: "CVE-2024-0001",
  cve_ids: "CVE-2024-0001",
  cwe_id: "CWE-79",
  technique_id: "T1190",
  advisory_id: "GHSA-risky",
  patch_month: "2024-03",
  purl: "pkg:npm/evil@1.0.1",
  purls: "pkg:npm/risky@1.0.0",
  target: "pkg:npm/risky@1.0.0",
  ecosystem: "npm",
  version: "1.0.0",
  package_version: "1.0.0",
  year: 2024,
  severity: "HIGH",
  published_after: "2024-01-01",
  published_before: "2025-01-01",
  since: "2024-01-01",
  expires_at: "2099-01-01T00:00:00Z",
  email: `${unique()}@corp.example`,
  password: "a long password",
  entity: "cve",
  entity_id: "CVE-2024-0001",
  vendor: "acme",
  product: "widget",
  product_slug: "widget",
  q: "flaw",
  path: "package-lock.json",
  content: packageLock({ evil: "1.0.1" }),
  ip_allowlist: "192.0.2.0/24",
  domain_allowlist: "*.corp.example",
  apiKey: "made-up-key-0123456789",
  notifications: "slack:#security",
  include: "expanded",
  ...ids,
})

/** A JSON Schema without references and alternatives, and with each object's `fields` as a list. */
export const simplified = ({ schema, definitions }) => {
  const plain = (node) => {
    const inner = node.$ref ? definitions[node.$ref.split("/").at(-1)] : node.anyOf?.[0]
    if (inner !== undefined) return plain(inner)
    const fields = Object.entries(node.properties ?? {}).map(([name, field]) => [name, plain(field)])
    return Object.assign({ ...node, fields, items: node.items && plain(node.items) }, ...(node.allOf ?? []))
  }
  return plain(schema)
}

/** Every place in a schema, as `[path, its schema]`. */
const placesIn = (schema, path = []) => [
  [path, schema],
  ...(schema.items ? [["0", schema.items]] : schema.fields).flatMap(([key, inner]) => placesIn(inner, [...path, key])),
]

/** A valid input with the required fields, those that `known` names as `also`, and those on the way to `path`. */
export const exampleOf = (schema, known, path = [], name = "") => {
  const given = meaningful(known)[name]
  if (schema.type === "array") return [exampleOf(schema.items ?? {}, known, path.slice(1), name)]
  if (schema.enum) return schema.enum.includes(given) ? given : schema.enum[0]
  if (schema.type === "object") {
    const wanted = schema.fields.filter(([key]) => [path[0], ...(schema.required ?? []), ...known.also].includes(key))
    const along = (key) => (key === path[0] ? path.slice(1) : [])
    return Object.fromEntries(wanted.map(([key, field]) => [key, exampleOf(field, known, along(key), key)]))
  }
  if (schema.type === "boolean") return true
  if (["integer", "number"].includes(schema.type)) return given ?? Math.max(schema.minimum ?? 1, 1)
  return given ?? (schema.pattern ? crypto.randomUUID() : unique())
}

const boundsOf = ({ minimum, maximum, maxLength, maxItems, enum: choices = [] }, example) => [
  ...choices.slice(0, 6),
  ...[minimum, minimum - 1, maximum, maximum + 1].filter(Number.isFinite),
  ...(maxLength <= 4096 ? [noise(maxLength), noise(maxLength + 1), "ﬃİ".repeat(maxLength / 2)] : []),
  ...(maxItems <= 500 ? [maxItems, maxItems + 1].map((length) => Array(length).fill(example[0])) : []),
]

/** Valid inputs with one place made odd, as `[what was changed, the input]`. `known` is asked anew for each. */
export function* oddInputs(schema, known) {
  for (const [path, place] of placesIn(schema).slice(1)) {
    const example = valueAt(exampleOf(schema, known(), path), path)
    const isClosed = place.enum || place.pattern
    const odd = isClosed ? [null, "constructor", crypto.randomUUID()] : oddValuesFor(example)
    const damaged = typeof example === "string" && !isClosed ? mutants([example], 2) : []
    for (const value of [example, ...odd, ...boundsOf(place, example), ...damaged]) {
      yield [`${path.join(".")} = ${brief(value)}`, withValue(exampleOf(schema, known(), path), path, value)]
    }
  }
}
