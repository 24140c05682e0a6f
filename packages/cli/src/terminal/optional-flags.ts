import { type Option, Record as Records } from "effect"
import { Flag } from "effect/cli"

export const optionalText = (name: string, description: string) =>
  Flag.String(name).pipe(Flag.withDescription(description), Flag.optional)

export const optionalNumber = (name: string, description: string) =>
  Flag.Int(name).pipe(Flag.withDescription(description), Flag.optional)

export const optionalChoice = <const Choices extends ReadonlyArray<string>>(
  name: string,
  choices: Choices,
  description: string,
) => Flag.Literals(name, choices).pipe(Flag.withDescription(description), Flag.optional)

type Given<Fields> = { [Name in keyof Fields]?: Fields[Name] extends Option.Option<infer Value> ? Value : never }

/** The fields whose flags were given. */
export function given<const Fields extends Readonly<Record<string, Option.Option<unknown>>>>(
  fields: Fields,
): Given<Fields>
export function given(fields: Readonly<Record<string, Option.Option<unknown>>>): object {
  return Records.getSomes(fields)
}
