import { Effect, Result, Schema, Struct } from "effect"
import { decodeInput } from "../kernel/access/input.ts"
import { useCase } from "../kernel/access/use-case.ts"
import { invalidField } from "../kernel/errors.ts"
import { FilledText } from "../kernel/text.ts"
import { maxPurlLength, packageOfPurl, parsePurl } from "../packages/purl.ts"
import { Registries } from "../packages/registry/registry.ts"
import { awaitFacts, pendingAmong } from "./await-facts.ts"
import { evaluatePackages, maxPackagesPerEvaluation, PackageInput } from "./evaluate.ts"
import { lookAtPackages } from "./look.ts"
import { inTenant } from "./tool-tenant.ts"

const PurlText = FilledText(maxPurlLength)

const Asked = Schema.Union([PurlText, PackageInput, Schema.Struct({ purl: PurlText })])

const toPackage = Effect.fnUntraced(function* (asked: typeof Asked.Type, index: number) {
  if (typeof asked !== "string" && !("purl" in asked)) return asked
  const fault = (message: string) => invalidField(`packages.${index}`, message)
  const named = Result.map(parsePurl(typeof asked === "string" ? asked : asked.purl), packageOfPurl)
  if (Result.isFailure(named)) return yield* fault(`Expected a package URL, but ${named.failure}`)
  if (named.success.version === "") return yield* fault("Expected a version, as in pkg:npm/chalk@5.6.2")
  return yield* decodeInput(PackageInput, named.success)
})

/** Shorter than the minute after which MCP clients give up on a call. */
const longestWait = "15 seconds"

/** Evaluation for the tool interface, which takes package URLs, and which internal keys call too. */
export const checkPackages = useCase({
  ...evaluatePackages,
  name: "checkPackages",
  input: Schema.Struct({
    packages: Schema.Array(Asked).check(Schema.isBetweenLength(1, maxPackagesPerEvaluation)),
    look_only: Schema.optionalKey(Schema.Boolean),
  }),
  run: Effect.fnUntraced(function* (input, given) {
    const registries = yield* Registries
    const call = { ...given, caller: yield* inTenant(given.caller) }
    const packages = yield* Effect.forEach(input.packages, toPackage)
    if (input.look_only) {
      yield* Effect.timeoutOption(awaitFacts(packages, pendingAmong, registries.deadlineMillis), longestWait)
      return yield* lookAtPackages.run({ packages }, call)
    }
    // This answers for an install, where an agent's word on `dev` and `direct` must loosen nothing.
    return yield* evaluatePackages.run({ packages: packages.map(Struct.omit(["dev", "direct"])) }, call)
  }),
})
