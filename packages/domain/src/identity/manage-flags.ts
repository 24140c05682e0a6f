import { Effect, Schema } from "effect"
import type { Caller } from "../kernel/access/caller.ts"
import {
  type FlagName,
  type FlagSources,
  FlagStore,
  flagNames,
  flagRegistry,
  isFlagName,
  resolveFlag,
} from "../kernel/access/flags.ts"
import { forGlobalAdmins } from "../kernel/access/role-authority.ts"
import { useCase } from "../kernel/access/use-case.ts"
import { NotFound } from "../kernel/errors.ts"
import { PageOf } from "../kernel/paging.ts"
import { OpenStruct } from "../kernel/shaping/visibility.ts"
import { Text } from "../kernel/text.ts"
import { audited } from "./admin-log.ts"

const FlagView = OpenStruct({
  name: Schema.String,
  enabled: Schema.Boolean,
  /** What decided `enabled`. A stored value counts only while no environment variable is set. */
  source: Schema.Literals(["environment", "stored", "preset", "default"]),
  stored: Schema.NullOr(Schema.Boolean),
  default: Schema.Boolean,
  description: Schema.String,
})
export type FlagView = typeof FlagView.Type

const viewOf = (name: FlagName, sources: FlagSources): FlagView => ({
  name,
  ...resolveFlag(name, sources),
  stored: sources.stored.get(name) ?? null,
  default: flagRegistry[name].default ?? false,
  description: flagRegistry[name].does,
})

const store = Effect.fnUntraced(function* (caller: Caller, spelling: string, enabled: boolean | null) {
  const name = spelling.toLowerCase()
  if (!isFlagName(name)) return yield* new NotFound({ detail: `There is no flag ${spelling}` })
  const flags = yield* FlagStore
  yield* audited(caller, flags.store(name, enabled), () => ({
    action: "flag.update",
    orgId: null,
    target: name,
    detail: { enabled },
  }))
  return viewOf(name, yield* flags.current)
})

export const listFlags = useCase({
  name: "listFlags",
  summary: "List every flag, and what decides it",
  policy: forGlobalAdmins,
  input: Schema.Struct({}),
  output: PageOf(FlagView),
  run: Effect.fnUntraced(function* () {
    const flagStore = yield* FlagStore
    const sources = yield* flagStore.current
    return { items: flagNames.map((name) => viewOf(name, sources)), total: flagNames.length }
  }),
})

export const setFlag = useCase({
  name: "setFlag",
  summary: "Store a flag's value, for every replica",
  policy: forGlobalAdmins,
  input: Schema.Struct({ name: Text(128), enabled: Schema.Boolean }),
  output: FlagView,
  run: ({ name, enabled }, { caller }) => store(caller, name, enabled),
})

export const resetFlag = useCase({
  name: "resetFlag",
  summary: "Drop a flag's stored value, so that the preset decides",
  policy: forGlobalAdmins,
  input: Schema.Struct({ name: Text(128) }),
  output: FlagView,
  run: ({ name }, { caller }) => store(caller, name, null),
})
