import { Clock, Effect, Result, Schema } from "effect"
import { type Caller, organizationIdOf } from "../../kernel/access/caller.ts"
import { invalidField, Unavailable } from "../../kernel/errors.ts"
import { open } from "../../kernel/shaping/visibility.ts"
import { Ecosystem, findEcosystem, type PackageRef, shownName } from "../../packages/ecosystem.ts"
import { isPossibleName } from "../../packages/possible-name.ts"
import { packageOfPurl, parsePurl, purlOfPackage } from "../../packages/purl.ts"
import { gatherFacts } from "./gather-facts.ts"

export const identityFields = open({ ecosystem: Ecosystem, name: Schema.String, purl: Schema.String })

/** One package, under its normalised identity. `fieldOf` names the input that a faulty part came from. */
export const examine = Effect.fnUntraced(function* (
  request: PackageRef,
  caller: Caller,
  fieldOf: (part: "ecosystem" | "name") => string,
) {
  const ecosystem = findEcosystem(request.ecosystem)
  if (ecosystem === undefined) {
    return yield* invalidField(fieldOf("ecosystem"), `Expected one of the ecosystems ${Ecosystem.literals.join(", ")}`)
  }
  const gathered = yield* gatherFacts([request], yield* Clock.currentTimeMillis, organizationIdOf(caller))
  const [examined] = gathered.examined
  if (examined === undefined) return yield* Effect.die("gatherFacts answers every request")
  const { name, version } = examined.facts
  if (examined.dossier === undefined && !isPossibleName({ ecosystem, name })) {
    return yield* invalidField(fieldOf("name"), `No ${ecosystem} package can have this name`)
  }
  const shown = { ecosystem, name: shownName(ecosystem, request.name), version }
  const identity = { ...shown, purl: purlOfPackage(shown) }
  return { identity, examined, coverage: gathered.coverage }
})

export const examinePurl = (purl: string, caller: Caller) =>
  Effect.fromResult(Result.map(parsePurl(purl), packageOfPurl)).pipe(
    Effect.mapError((fault) => invalidField("purl", `Expected a package URL, but ${fault}`)),
    Effect.flatMap((request) => examine(request, caller, () => "purl")),
  )

/** The error for a package that no real data covers, where an empty answer would wrongly look clean. */
export const notCovered = (unchecked: string): Unavailable =>
  new Unavailable({ detail: `The package cannot be checked: ${unchecked}. Run \`glacis sync\`.` })
