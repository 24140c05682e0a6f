import { Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"
import { Instant } from "../../kernel/text.ts"
import { CoverageLookup } from "../../sync/coverage-lookup.ts"
import { derivedSource } from "../../sync/derivation.ts"
import { errorOf, instantOrNull, SourceStatus, State, sourceStatuses, stateOf } from "../../sync/status.ts"
import { type SourceState, SyncStore } from "../../sync/sync-store.ts"
import { derivations } from "./derivations.ts"

const DerivedStatus = OpenStruct({
  name: Schema.String,
  state: State,
  records: Schema.Int,
  last_success: Schema.NullOr(Instant),
  last_error: Schema.NullOr(Schema.String),
})

/** Derived data is as fresh as its sources are, so its own age means nothing. */
const toDerivedStatus = (name: string, state: SourceState | undefined): typeof DerivedStatus.Type => ({
  name,
  state: stateOf(state, false),
  records: state?.records ?? 0,
  last_success: instantOrNull(state?.succeededAt),
  last_error: errorOf(state),
})

/** Which sources are loaded, and how fresh each is. */
export const getStatus = useCase({
  name: "getStatus",
  summary: "Show each source's record count, data date and last success or error",
  policy: { accepts: ["anonymous", "session", "fetch", "bundle", "firewall", "agent", "webhook", "mcp"] },
  input: Schema.Struct({}),
  output: OpenStruct({
    sample_data: Schema.Boolean,
    sources: Schema.Array(SourceStatus),
    derived: Schema.Array(DerivedStatus),
  }),
  run: Effect.fnUntraced(function* () {
    const store = yield* SyncStore
    const coverageLookup = yield* CoverageLookup
    const states = yield* store.states
    return {
      sample_data: (yield* coverageLookup.coverage).sample,
      sources: yield* sourceStatuses,
      derived: derivations.map(({ name }) => toDerivedStatus(name, states.get(derivedSource(name)))),
    }
  }),
})
