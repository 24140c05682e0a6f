import { Argument, type Command, Flag } from "effect/cli"
import { jsonFlag, operatorFlags, switchFlag } from "../backend/flags.ts"
import { strictnessFlags } from "../firewall/judge.ts"
import { excludeFlag } from "./exclude-flag.ts"
import { formats } from "./formats.ts"

export const scanFlags = {
  ...operatorFlags,
  ...strictnessFlags,
  paths: Argument.String("path").pipe(
    Argument.withDescription("Lockfiles, SBOMs, or folders that hold them (default: this folder)"),
    Argument.variadic(),
  ),
  exclude: excludeFlag,
  prod: switchFlag("prod", "Leave out what is for development alone, apart from malware and floors"),
  all: switchFlag("all", "List every finding, not only the worst of each direct dependency"),
  format: Flag.Literals("format", formats).pipe(
    Flag.withDescription("How to print the report"),
    Flag.withDefault("table"),
  ),
  output: Flag.String("output").pipe(
    Flag.withDescription(
      "A file for the report, or FORMAT=FILE for a further one, as in sarif=glacis.sarif; may be repeated",
    ),
    Flag.atLeast(0),
  ),
  baselineRef: Flag.String("baseline-ref").pipe(
    Flag.withDescription("A git ref, such as origin/main, whose files are the baseline"),
    Flag.optional,
  ),
  baseline: Flag.String("baseline").pipe(
    Flag.withDescription("An earlier JSON report or lockfile: fail only on what is new, and on malware"),
    Flag.optional,
  ),
  json: jsonFlag,
}

export type ScanOptions = Command.Command.Config.Infer<typeof scanFlags>
