import { EntityName } from "@glacis/domain/surfaces/unified/entity"
import type { Envelope } from "@glacis/domain/surfaces/unified/envelope"
import { getIntel } from "@glacis/domain/surfaces/unified/get-intel"
import { includeTokens } from "@glacis/domain/surfaces/unified/include"
import { searchIntel } from "@glacis/domain/surfaces/unified/search-intel"
import { Effect, Option, Struct } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import { queryFlags, switchFlag } from "../../backend/flags.ts"
import { openBackend } from "../../backend/open-backend.ts"
import { notify, print, printJson } from "../../terminal/output.ts"
import { offsetFlag, printPage } from "../../terminal/page.ts"
import { describeEnvelope, searchColumns, warningsOf } from "./intel-text.ts"

const intelFlags = {
  ...queryFlags,
  // Passed on as typed, so that a newer server's tokens work with an older command.
  include: Flag.String("include").pipe(Flag.withDescription(`Any of ${includeTokens.join(", ")}`), Flag.atMost(20)),
  deterministicOnly: switchFlag("deterministic-only", "Leave out model opinions, expanded blocks and their dates"),
  entity: Argument.String("entity").pipe(Argument.withDescription(EntityName.literals.join(", "))),
}

const deterministicPart = (envelope: Envelope) => ({
  ...envelope,
  advisory: null,
  provenance: { ...envelope.provenance, block_freshness: null },
  expanded: null,
})

const get = Command.make(
  "get",
  { ...intelFlags, id: Argument.String("id").pipe(Argument.withDescription("Such as pkg:npm/jquery@3.4.1")) },
  Effect.fnUntraced(function* (options) {
    const { entity, id, include, deterministicOnly } = options
    const backend = yield* openBackend(options)
    const envelope = yield* backend.call(getIntel, { entity, entity_id: id, include })
    if (options.json) return yield* printJson(deterministicOnly ? deterministicPart(envelope) : envelope)
    yield* print(
      describeEnvelope(deterministicOnly ? { ...Struct.omit(envelope, ["expanded"]), advisory: null } : envelope),
    )
    yield* Effect.forEach(warningsOf(envelope), notify)
  }, Effect.scoped),
).pipe(Command.withDescription("Show one entity"))

const term = (name: string, description: string) =>
  Flag.String(name).pipe(Flag.withDescription(description), Flag.withDefault(""))

const search = Command.make(
  "search",
  {
    ...intelFlags,
    words: Argument.String("text").pipe(Argument.withDescription("What to look for"), Argument.variadic()),
    vendor: term("vendor", "For cve, vendor, product and cpe"),
    product: term("product", "For cve, product and cpe"),
    purl: term("purl", "For library, library_version and malware"),
    limit: Flag.Int("limit").pipe(Flag.withDescription("How many to show: 20, or up to 200"), Flag.optional),
    offset: offsetFlag,
  },
  Effect.fnUntraced(function* (options) {
    const backend = yield* openBackend(options)
    const page = yield* backend.call(searchIntel, {
      ...Struct.pick(options, ["entity", "vendor", "product", "purl", "include", "offset"]),
      ...(Option.isSome(options.limit) && { limit: options.limit.value }),
      q: options.words.join(" "),
    })
    if (options.json && options.deterministicOnly) {
      return yield* printJson({ ...page, items: page.items.map(deterministicPart) })
    }
    yield* printPage(page, options, searchColumns)
    if (page.entity === "malware" && page.total === 0)
      yield* notify("There is no verdict, which does not make it clean")
  }, Effect.scoped),
).pipe(Command.withDescription("Search one kind of entity"))

export const intelCommand = Command.make("intel").pipe(
  Command.withDescription("Query CVEs, weaknesses, products and packages in one shape"),
  Command.withSubcommands([get, search]),
)
