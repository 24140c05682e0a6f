import { createHash } from "node:crypto"
import fc from "fast-check"

/** `GLACIS_FUZZ_SCALE` times as many cases search further than CI does. */
const scale = Number(process.env.GLACIS_FUZZ_SCALE ?? 1)

export const draw = (arbitrary, count) => fc.sample(arbitrary, { numRuns: count * scale, unbiased: true })

/** The database compresses what it indexes, so only noise shows whether a long text fits. */
export const noise = (length) =>
  Array.from(createHash("shake256", { outputLength: length }).update("noise").digest(), (byte, index) =>
    String.fromCharCode(0x4e00 + byte * 64 + (index % 61)),
  ).join("")

const tokens = [
  ..."\0\n\r\t \"'`\\/@#%&*?!$;:,.=<>|()[]{}-+_~^0a",
  ...["\ud800", "\u2028", "İ", "😀", "%00", "%ff", "%2F", "../", "\\\n", "${", "$(", "&a ", "*a", "<a>", "#\n", "1."],
  ...["npm:a@", "__proto__", "constructor", "null", "-1", "1e999", "9".repeat(30)],
]

const edits = {
  insert: (text, at, { token }) => text.slice(0, at) + token + text.slice(at),
  replace: (text, at, { token, span }) => text.slice(0, at) + token + text.slice(at + span),
  remove: (text, at, { span }) => text.slice(0, at) + text.slice(at + span),
  cut: (text, at) => text.slice(0, at),
  copy: (text, at, { span }) => text.slice(0, at + span * 4) + text.slice(at),
}

const edit = fc.record({
  kind: fc.constantFrom(...Object.keys(edits)),
  place: fc.nat(),
  span: fc.integer({ min: 1, max: 8 }),
  token: fc.constantFrom(...tokens),
})

const apply = (text, change) => edits[change.kind](text, change.place % (text.length + 1), change)

/** The samples, each with a few small edits. */
export const mutants = (samples, count) =>
  draw(fc.tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 3 })), count).map(
    ([sample, changes]) => changes.reduce(apply, sample),
  )

/** The samples with one piece repeated up to a length, which finds work that grows faster than its input. */
export const swollen = (samples, count, length) =>
  draw(fc.tuple(fc.constantFrom(...samples), edit, fc.boolean()), count).map(([sample, change, ownPiece]) => {
    const at = change.place % sample.length
    const piece = ownPiece ? sample.slice(at, at + change.span) : change.token
    const run = piece.repeat(Math.max(0, length - sample.length) / piece.length)
    return apply(sample, { ...change, place: at, kind: change.kind === "replace" ? "replace" : "insert", token: run })
  })

export const pathsIn = (value, path = []) => [
  path,
  ...(typeof value === "object" && value !== null
    ? Object.entries(value).flatMap(([key, inner]) => pathsIn(inner, [...path, key]))
    : []),
]

export const valueAt = (value, path) => path.reduce((inner, key) => inner[key], value)

export const withValue = (whole, [key, ...rest], value) =>
  key === undefined
    ? value
    : Object.assign(Array.isArray(whole) ? [...whole] : { ...whole }, { [key]: withValue(whole[key], rest, value) })

const wrongTypes = [null, [], {}, true]
const oddNumbers = [-1, 0.5, 2 ** 31, 1e308, 5e-324]
const oddDates = ["0000-00-00", "2025-02-30", "0000-01-01T00:00:00Z", "+275760-09-13T00:00:00Z"]

/** What may stand in a value's place: another type, and for its own type what stores and libraries choke on. */
export const oddValuesFor = (value) => {
  if (typeof value === "number") return [...wrongTypes, "x", ...oddNumbers]
  if (Array.isArray(value)) return [...wrongTypes, "x", [null], [...value, ...value]]
  if (typeof value !== "string") return [...wrongTypes, "x"]
  const texts = ["", " ", `${value}\0`, `${value}\ud800`, `${value}%`, "constructor", "__proto__", "'\"\\%_(*["]
  const numbers = /\d/.test(value) ? [value.replace(/\d+(?=\D*$)/, "9".repeat(20))] : []
  const dates = /^\d{4}-\d\d/.test(value) ? [...oddDates, "9999-12-31T23:59:59-23:59"] : []
  return [null, 1, [], ...texts, ...numbers, ...dates, value + noise(3000)]
}

/** A document with one value made odd, in every way, as `[path, value]`. */
export const oddities = (document) =>
  pathsIn(document).flatMap((path) => oddValuesFor(valueAt(document, path)).map((value) => [path, value]))

/** Short enough to read in a failure. */
export const brief = (input) =>
  String(JSON.stringify(input))
    .slice(0, 300_000)
    .replace(/[\u4e00-\u9fff]{20,}/g, ({ length }) => `«${length} of noise»`)
    .replace(/(.{1,24}?)\1{20,}/g, "«$1»…")
    .slice(0, 300)
