import { Predicate } from "effect"

/**
 * Refuses an alias bomb. Without aliases a document has fewer values than its text has characters; with them it can
 * have billions.
 */
export const refuseSwollen = <Document>(document: Document, text: string): Document => {
  const pending: Array<unknown> = [document]
  for (const value of pending) {
    if (Predicate.isObjectOrArray(value)) for (const inner of Object.values(value)) pending.push(inner)
    if (pending.length > text.length + 1) throw new Error("its aliases stand for more than a lockfile could hold")
  }
  return document
}
