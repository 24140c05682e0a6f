// npm start -- TIER PURL...
import { Effect, Result, Schema } from "effect"
import {
  decodeInput,
  evaluatePackages,
  getLibraryEvidence,
  invoke,
  operatorOf,
  packageOfPurl,
  parsePurl,
  project,
} from "glacis/domain"
import { ports } from "./ports.js"
import { Summary } from "./summary.js"

// The host has authenticated its customer. It asks Glacis for every field, and then shapes its own reply.
const identify = Effect.succeed(operatorOf({ id: "acme", tier: "enterprise" }, "enterprise"))

const verdictsOn = (purls: ReadonlyArray<string>) =>
  Effect.gen(function* () {
    const packages = (yield* Effect.fromResult(Result.all(purls.map(parsePurl)))).map(packageOfPurl)
    const reply = yield* invoke(evaluatePackages, {
      identify,
      input: decodeInput(evaluatePackages.input, { packages }),
    })
    return yield* Schema.decodeUnknownEffect(evaluatePackages.output)(reply)
  })

const evidenceOn = (purls: ReadonlyArray<string>) =>
  invoke(getLibraryEvidence, { identify, input: decodeInput(getLibraryEvidence.input, { purls }) }).pipe(
    Effect.flatMap(Schema.decodeUnknownEffect(getLibraryEvidence.output)),
  )

const summarise = Effect.fnUntraced(function* (purls: ReadonlyArray<string>) {
  const { results } = yield* verdictsOn(purls)
  const { components } = yield* evidenceOn(purls)
  return results.map(({ action, gaps = [] }, index): typeof Summary.Type => {
    const purl = purls[index]
    const component = components.find((one) => one.purl === purl)
    return {
      purl,
      action,
      unchecked: gaps.map(({ reason }) => reason),
      vulnerabilities: component?.vulnerabilities.map((one) => ({
        id: one.cve_id,
        exploited: one.cra_actively_exploited,
      })),
      upgrade: component?.safe_upgrade_version,
    }
  })
})

const [audience = "free", ...purls] = process.argv.slice(2)
const summaries = await Effect.runPromise(Effect.provide(summarise(purls), ports))
console.log(JSON.stringify(project(Schema.Array(Summary), { audience, flags: new Set() }, summaries), null, 2))
