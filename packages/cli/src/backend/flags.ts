import { Preset } from "@glacis/domain/kernel/access/flags"
import { Tier } from "@glacis/domain/kernel/shaping/tier"
import { Flag } from "effect/cli"

export const databaseFlags = {
  dataDir: Flag.String("data-dir").pipe(Flag.withDescription("Where the embedded database lives"), Flag.optional),
  preset: Flag.Literals("preset", Preset.literals).pipe(Flag.withDescription("Which flags start on"), Flag.optional),
}

export const operatorFlags = {
  ...databaseFlags,
  org: Flag.String("org").pipe(Flag.withDescription("The organisation to act for, by name or id"), Flag.optional),
}

export const switchFlag = (name: string, description: string) =>
  Flag.Boolean(name).pipe(Flag.withDescription(description), Flag.withDefault(false))

export const jsonFlag = switchFlag("json", "Print JSON")

export const queryFlags = {
  ...operatorFlags,
  json: jsonFlag,
  tier: Flag.Literals("tier", ["anonymous", ...Tier.literals]).pipe(
    Flag.withDescription("Show what this tier would see"),
    Flag.optional,
  ),
}
