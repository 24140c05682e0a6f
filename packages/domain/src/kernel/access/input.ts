import { Effect, Predicate, Schema, SchemaIssue } from "effect"
import { InvalidInput } from "../errors.ts"
import { isDecodedAlready } from "../plain-data.ts"

const formatIssues = SchemaIssue.makeFormatterStandardSchemaV1()

const reportedIssues = 20

const toInvalidInput = ({ issue }: Schema.SchemaError): InvalidInput => {
  const errors = formatIssues(issue)
    .issues.slice(0, reportedIssues)
    .map(({ path = [], message }) => ({
      path: path.map((step) => String(Predicate.hasProperty(step, "key") ? step.key : step)).join("."),
      message: message.slice(0, 300),
    }))
  const detail = errors.map(({ path, message }) => (path === "" ? message : `${path}: ${message}`)).join("; ")
  return new InvalidInput({ detail, errors })
}

const quickChecks = new WeakMap<object, (input: unknown) => boolean>()

/** Marks an input that can have many thousands of items, and which is then passed on uncopied if it is right. */
export const inBulk = <Input extends Schema.Codec<unknown, unknown>>(schema: Input): Input => {
  quickChecks.set(schema, isDecodedAlready(schema, "refuse"))
  return schema
}

const passesQuickCheck = <A>(schema: Schema.Codec<A, unknown>, input: unknown): input is A =>
  quickChecks.get(schema)?.(input) === true

/** Checks a use case's input. The failure names each faulty field. */
export const decodeInput = <A>(schema: Schema.Codec<A, unknown>, input: unknown): Effect.Effect<A, InvalidInput> =>
  passesQuickCheck(schema, input)
    ? Effect.succeed(input)
    : Effect.mapError(Schema.decodeUnknownEffect(schema)(input), toInvalidInput)
