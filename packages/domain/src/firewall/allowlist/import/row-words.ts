import { Predicate, Record as Records, Result } from "effect"
import { maxReasonLength } from "../entry-input.ts"
import { remarkFields } from "./allowlist-csv.ts"

const anything = { any: null, all: null, anyecosystem: null, everyversion: null, allversions: null }

/** By field, what the console's and the command line's words stand for. */
const synonyms: Readonly<Record<string, Readonly<Record<string, string | null>>>> = {
  scope: { organisation: "org", organization: "org", everyone: "org", device: "endpoint" },
  verdict: { allowed: "allow", blocked: "block", floor: "block", blockfloor: "block", allowfloor: "allow" },
  version: anything,
  ecosystem: anything,
}

const lettersOf = (value: unknown): string =>
  Predicate.isString(value) ? value.toLowerCase().replace(/[\s_(),/-]/g, "") : ""

const inApiWord = (field: string, value: unknown): unknown => {
  const [words = {}, word] = [synonyms[field], lettersOf(value)]
  if (Object.hasOwn(words, word)) return words[word]
  return ["scope", "verdict"].includes(field) && Predicate.isString(value) ? word : value
}

/** Translates a row from the console's vocabulary to the API's. Fails with the reason when the row is ambiguous. */
export const inApiWords = ({
  floor,
  ...row
}: Readonly<Record<string, unknown>>): Result.Result<Readonly<Record<string, unknown>>, string> => {
  if (Predicate.isNotNullish(floor) && !Predicate.isBoolean(floor)) return Result.fail("floor: Expected true or false")
  const isFloor = floor === true || lettersOf(row.verdict).endsWith("floor")
  if (isFloor ? floor === false || row.overridable === true : floor === false && row.overridable === false) {
    return Result.fail("The row says both that it is a floor and that it is none")
  }
  const remarks = remarkFields.map((name) => row[name]).filter(Predicate.isString)
  return Result.succeed({
    ...Records.map(row, (value, field) => inApiWord(field, value)),
    ...(isFloor && { overridable: false }),
    reason: row.reason ?? remarks.join("; ").slice(0, maxReasonLength).toWellFormed(),
  })
}
