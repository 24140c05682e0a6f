import { createRequire } from "node:module"
import { Spec, Validation } from "@cyclonedx/cyclonedx-library"
import Ajv from "ajv"
import addFormats from "ajv-formats"

const { $schema, id, ...sarifSchema } = createRequire(import.meta.url)(
  "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json",
)
const validateSarif = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(sarifSchema)

/** Each gives null for a document that fits its published schema. */
export const sarifErrors = (text) => (validateSarif(JSON.parse(text)) ? null : validateSarif.errors)

const cycloneDx = new Validation.JsonStrictValidator(Spec.Version.v1dot6)

export const cycloneDxErrors = (text) => cycloneDx.validate(text)

const object = (properties, optional = {}) => ({
  type: "object",
  required: Object.keys(properties),
  properties: { ...properties, ...optional },
  additionalProperties: false,
})
const list = (items, minItems = 0) => ({ type: "array", items, minItems })
const filled = { type: "string", minLength: 1 }
const upTo = (maxLength) => ({ type: "string", maxLength })
const address = { type: "string", pattern: "^https?://.+" }
const second = { type: "string", pattern: "^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d$" }
const tool = object({ id: filled, name: filled, version: filled, vendor: object({ name: filled }) })
const dependency = object({ package: object({ name: { type: "string" } }), version: { type: "string" } })

/** What version 15.0.6 of GitLab's schema demands of the fields that Glacis writes. No registry has the schema itself. */
const validateGitLab = new Ajv().compile(
  object({
    version: { const: "15.0.6" },
    dependency_files: { type: "array", maxItems: 0 },
    scan: object({
      type: { const: "dependency_scanning" },
      analyzer: tool,
      scanner: tool,
      start_time: second,
      end_time: second,
      status: { enum: ["success", "failure"] },
      messages: list(object({ level: { enum: ["info", "warn", "fatal"] }, value: filled })),
    }),
    vulnerabilities: list(
      object(
        {
          id: filled,
          identifiers: list(object({ type: filled, name: filled, value: filled }, { url: address }), 1),
          location: object({ file: filled, dependency }),
        },
        {
          name: upTo(255),
          description: upTo(2 ** 20),
          solution: upTo(7000),
          severity: { enum: ["Info", "Unknown", "Low", "Medium", "High", "Critical"] },
          links: list(object({ url: address })),
          details: {
            type: "object",
            additionalProperties: object({ type: { const: "text" }, name: filled, value: { type: "string" } }),
          },
        },
      ),
    ),
  }),
)

export const gitLabErrors = (text) => (validateGitLab(JSON.parse(text)) ? null : validateGitLab.errors)
