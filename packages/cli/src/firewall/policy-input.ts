import { packageOfPurl, parsePurl } from "@glacis/domain/packages/purl"
import { TargetKind } from "@glacis/domain/policy/facts/facts"
import { CommandFailed } from "@glacis/library/command-failed"
import { Effect, Result } from "effect"
import { Argument } from "effect/cli"
import { jsonFlag, operatorFlags, switchFlag } from "../backend/flags.ts"
import { optionalChoice } from "../terminal/optional-flags.ts"

export const policyFlags = { ...operatorFlags, json: jsonFlag }

export const kindFlag = optionalChoice("kind", TargetKind.literals, "What is named; a package unless given")

export const ackFlag = switchFlag("ack-malicious", "Allow the release although it is, or may be, malware")

export const purlArgument = Argument.String("purl").pipe(
  Argument.withDescription("Such as pkg:npm/chalk@5.3.0. Without a version it means every version."),
)

export const idArguments = (what: string) =>
  Argument.String("id").pipe(Argument.withDescription(`The id of ${what}`), Argument.atLeast(1))

export const readPurl = (purl: string) =>
  Effect.fromResult(
    Result.mapBoth(parsePurl(purl), {
      onSuccess: packageOfPurl,
      onFailure: (cause) => new CommandFailed({ detail: `${purl.slice(0, 200)} is no package URL: ${cause}` }),
    }),
  )
