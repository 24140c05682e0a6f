import { Result, Schema } from "effect"
import parseExpression from "spdx-expression-parse"
import { memoised } from "../../kernel/memoised.ts"

/** From the fewest duties to the most. What cannot be placed counts as the worst. */
export const LicenseCategory = Schema.Literals(["permissive", "weak_copyleft", "copyleft", "proprietary", "unknown"])
export type LicenseCategory = typeof LicenseCategory.Type

/** Fits SPDX ids, and the names that people and PyPI's classifiers write instead. The first that fits decides. */
const families: ReadonlyArray<readonly [LicenseCategory, RegExp]> = [
  ["proprietary", /\b(UNLICENSED|proprietary|commercial|BUSL|Business Source|Elastic|PolyForm|FSL)\b/i],
  ["proprietary", /\b(CC-BY-N[CD]|Commons.Clause)\b/i],
  ["copyleft", /\b(A?GPL|Affero|GNU General Public|SSPL|EUPL|OSL|RPL|CPAL|CC-BY-SA|Sleepycat|ODbL)/i],
  ["weak_copyleft", /\b(LGPL|Lesser General|MPL\b|Mozilla Public|EPL\b|Eclipse Public|CDDL|CPL\b|MS-RL|OFL\b)/i],
  ["permissive", /\b(MIT|ISC|0?BSD|Apache2?|Unlicense|CC0|CC-BY|WTFPL|Zlib|BlueOak|BSL-1|Boost|Public Domain)\b/i],
  ["permissive", /\b(PSFL?|Python-2|Python Software Foundation|Artistic-2|AFL|ZPL|Zope Public|HPND|UPL|MS-PL)\b/i],
  ["permissive", /\b(NCSA|PostgreSQL|Unicode|W3C|X11|Expat)\b/i],
]

const ofName = (name: string): LicenseCategory => families.find(([, pattern]) => pattern.test(name))?.[0] ?? "unknown"

const rank = (category: LicenseCategory): number => LicenseCategory.literals.indexOf(category)

/** `OR` leaves the choice to the user, and `AND` binds them to both. */
const ofExpression = (expression: parseExpression.Info): LicenseCategory => {
  if ("license" in expression) return ofName(expression.license)
  const [left, right] = [ofExpression(expression.left), ofExpression(expression.right)]
  return rank(left) < rank(right) === (expression.conjunction === "or") ? left : right
}

export const licenseCategory = memoised(
  5000,
  (declared: string): LicenseCategory =>
    Result.match(
      Result.try(() => parseExpression(declared)),
      { onSuccess: ofExpression, onFailure: () => ofName(declared) },
    ),
)

/** The declared licence if it is an SPDX id or expression. Prose is not guessed at. */
export const spdxOf = (declared: string): string | null =>
  Result.isSuccess(Result.try(() => parseExpression(declared))) ? declared : null
