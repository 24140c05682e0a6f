import { createRule, deleteRule, updateRule } from "@glacis/domain/firewall/rules/manage-rules"
import { listRuleTemplates } from "@glacis/domain/firewall/rules/templates"
import { decodeInput } from "@glacis/domain/kernel/access/input"
import { Action } from "@glacis/domain/policy/action"
import { Rule } from "@glacis/domain/policy/rules/rule"
import { CommandFailed } from "@glacis/library/command-failed"
import { Effect, Option } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import { operatorFlags } from "../../backend/flags.ts"
import { type Backend, openBackend } from "../../backend/open-backend.ts"
import { given, optionalChoice, optionalNumber, optionalText } from "../../terminal/optional-flags.ts"
import { print, printable, printJson } from "../../terminal/output.ts"
import { parseJson } from "../policy-files.ts"
import { idArguments, policyFlags } from "../policy-input.ts"

const ruleFlags = {
  ...policyFlags,
  name: optionalText("name", "Shown as the reason for a verdict"),
  action: optionalChoice("action", Action.literals, "What a match does"),
  when: optionalText("when", `The conditions as JSON, such as '{"min_cvss": 9}'`),
  priority: optionalNumber("priority", "Orders the matching rules, lowest first"),
  enabled: optionalChoice("enabled", ["true", "false"], "Whether the rule applies"),
  onUnknown: optionalChoice("on-unknown", Rule.fields.on_unknown.literals, "What an unknown fact does"),
  notify: Flag.String("notify").pipe(Flag.withDescription("A target for alerts; repeatable"), Flag.atLeast(0)),
}

const fieldsOf = Effect.fnUntraced(function* (options: Command.Command.Config.Infer<typeof ruleFlags>) {
  const { name, action, priority, when, notify } = options
  const enabled = Option.map(options.enabled, (word) => word === "true")
  return {
    ...given({ name, action, priority, enabled, on_unknown: options.onUnknown }),
    ...(Option.isSome(when) && { conditions: yield* parseJson(when.value, "--when") }),
    ...(notify.length > 0 && { notifications: notify }),
  }
})

const findTemplate = Effect.fnUntraced(function* (backend: Backend, name: string) {
  const found = (yield* backend.call(listRuleTemplates, {})).items.find(({ template }) => template === name)
  return (
    found ?? (yield* new CommandFailed({ detail: `There is no template ${name}. See \`glacis rules templates\`.` }))
  )
})

const printRule = (done: string, rule: Rule, json: boolean) =>
  json ? printJson(rule) : print(printable(`${done} rule ${rule.rule_id}: ${rule.name}`))

export const addRuleCommand = Command.make(
  "add",
  { ...ruleFlags, template: optionalText("template", "Start from this template") },
  Effect.fnUntraced(function* (options) {
    const fields = yield* fieldsOf(options)
    if (Option.isNone(options.template) && !(fields.name && fields.action && "conditions" in fields)) {
      return yield* new CommandFailed({ detail: "A rule needs --name, --action and --when, or a --template" })
    }
    const backend = yield* openBackend(options)
    const template = Option.isSome(options.template) ? yield* findTemplate(backend, options.template.value) : {}
    const input = yield* decodeInput(createRule.input, { ...template, ...fields })
    yield* printRule("Added", yield* backend.call(createRule, input), options.json)
  }, Effect.scoped),
).pipe(Command.withDescription("Add a rule"))

export const editRuleCommand = Command.make(
  "edit",
  { ...ruleFlags, id: Argument.String("id").pipe(Argument.withDescription("The id of a rule")) },
  Effect.fnUntraced(function* (options) {
    const input = yield* decodeInput(updateRule.input, { ...(yield* fieldsOf(options)), rule_id: options.id })
    const backend = yield* openBackend(options)
    yield* printRule("Changed", yield* backend.call(updateRule, input), options.json)
  }, Effect.scoped),
).pipe(Command.withDescription("Change the given fields of a rule"))

export const removeRuleCommand = Command.make(
  "remove",
  { ...operatorFlags, ids: idArguments("a rule") },
  Effect.fnUntraced(function* (options) {
    const backend = yield* openBackend(options)
    for (const rule_id of options.ids) {
      yield* print(printable(`Removed ${(yield* backend.call(deleteRule, { rule_id })).rule_id}`))
    }
  }, Effect.scoped),
).pipe(Command.withDescription("Remove rules"))
