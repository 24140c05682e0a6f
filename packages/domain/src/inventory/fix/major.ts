import type { Ecosystem } from "../../packages/ecosystem.ts"

const numbersOf = (version: string): ReadonlyArray<number> =>
  (/\d+(\.\d+)*/.exec(version)?.[0] ?? "").split(".").map(Number)

/** A first number from here on is a date, as in certifi 2024.7.4, and promises nothing about compatibility. */
const firstYear = 1990

/** What the versions that may stand in for one another have in common. */
const seriesOf = (ecosystem: Ecosystem, version: string): string => {
  const numbers = numbersOf(version)
  const [first = 0] = numbers
  if (ecosystem === "npm" || ecosystem === "crates.io")
    return numbers.slice(0, numbers.findIndex((number) => number > 0) + 1).join(".")
  return first >= firstYear ? "dated" : String(first)
}

/** For npm and Cargo the first number that is not zero counts, as in their ranges. Elsewhere the first number does. */
export const isMajorStep = (ecosystem: Ecosystem, from: string, to: string): boolean =>
  seriesOf(ecosystem, from) !== seriesOf(ecosystem, to)
