import type { InputSchema } from "@glacis/domain/kernel/access/use-case"
import { Record as Records, SchemaAST } from "effect"

type Query = Readonly<Record<string, string | ReadonlyArray<string>>>

const asBoolean = (text: string): string =>
  /^(true|1|yes|on)$/i.test(text) ? "true" : /^(false|0|no|off)$/i.test(text) ? "false" : text

/** Clients spell a switch their own way: Python writes `True`, PHP `1`, and a form `on`. */
export const switchSpeller = ({ fields }: InputSchema): ((query: Query) => Query) => {
  const switches = new Set(Object.keys(Records.filter(fields, ({ ast }) => SchemaAST.isBoolean(SchemaAST.toType(ast)))))
  return (query) =>
    Records.map(query, (value, name) => (switches.has(name) && typeof value === "string" ? asBoolean(value) : value))
}

/** A form sends its empty fields too. */
export const withoutBlanks = (query: Query): Query => Records.filter(query, (value) => value !== "")
