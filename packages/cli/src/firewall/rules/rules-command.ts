import { listRules } from "@glacis/domain/firewall/rules/manage-rules"
import { previewRules } from "@glacis/domain/firewall/rules/preview-rules"
import { maxRules } from "@glacis/domain/firewall/rules/rule-input"
import { listRuleTemplates } from "@glacis/domain/firewall/rules/templates"
import { decodeInput } from "@glacis/domain/kernel/access/input"
import { reasonOf } from "@glacis/domain/policy/reason"
import type { Conditions } from "@glacis/domain/policy/rules/rule"
import { Effect } from "effect"
import { Argument, Command } from "effect/cli"
import { openBackend } from "../../backend/open-backend.ts"
import { printJson } from "../../terminal/output.ts"
import { printPage } from "../../terminal/page.ts"
import { releaseName } from "../allowlist/describe-entry.ts"
import { readJsonList, readText } from "../policy-files.ts"
import { policyFlags, readPurl } from "../policy-input.ts"
import { addRuleCommand, editRuleCommand, removeRuleCommand } from "./edit-commands.ts"

const describeConditions = ({ conditions }: { readonly conditions: Conditions }): string =>
  Object.entries(conditions)
    .map(([name, value]) => `${name}=${value}`)
    .join(" ") || "always"

const showRules = Effect.fnUntraced(function* (options: Command.Command.Config.Infer<typeof policyFlags>) {
  const backend = yield* openBackend(options)
  yield* printPage(yield* backend.call(listRules, { limit: maxRules }), options, {
    ID: (rule) => rule.rule_id,
    ACTION: (rule) => rule.action + (rule.enabled ? "" : " (off)"),
    NAME: (rule) => rule.name,
    WHEN: describeConditions,
  })
}, Effect.scoped)

const list = Command.make("list", policyFlags, showRules).pipe(Command.withDescription("List the rules"))

const templates = Command.make(
  "templates",
  policyFlags,
  Effect.fnUntraced(function* (options) {
    const backend = yield* openBackend(options)
    yield* printPage(yield* backend.call(listRuleTemplates, {}), options, {
      TEMPLATE: (rule) => rule.template,
      ACTION: (rule) => rule.action,
      WHEN: describeConditions,
    })
  }, Effect.scoped),
).pipe(Command.withDescription("List the rules that add can start from"))

const preview = Command.make(
  "preview",
  {
    ...policyFlags,
    file: Argument.String("file").pipe(Argument.withDescription("Draft rules, as `rules list --json` prints them")),
    purls: Argument.String("purl").pipe(Argument.withDescription("Such as pkg:npm/chalk@5.6.1"), Argument.atLeast(1)),
  },
  Effect.fnUntraced(function* (options) {
    const input = yield* decodeInput(previewRules.input, {
      rules: yield* readJsonList(options.file, yield* readText(options.file)),
      packages: yield* Effect.forEach(options.purls, readPurl),
    })
    const backend = yield* openBackend(options)
    const reply = yield* backend.call(previewRules, input)
    if (options.json) return yield* printJson(reply)
    yield* printPage({ items: reply.results, total: reply.results.length }, options, {
      PACKAGE: (result) => releaseName(result.ecosystem, result.package, result.version),
      NOW: (result) => result.current_action,
      DRAFT: (result) => result.action,
      WHY: reasonOf,
    })
  }, Effect.scoped),
).pipe(Command.withDescription("Judge packages under draft rules, and store nothing"))

export const rulesCommand = Command.make("rules", policyFlags, showRules).pipe(
  Command.withDescription("List and change the firewall's rules"),
  Command.withSubcommands([list, addRuleCommand, editRuleCommand, removeRuleCommand, templates, preview]),
)
