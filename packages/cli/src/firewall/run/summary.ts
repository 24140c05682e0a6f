import { fileAdmitsException } from "@glacis/domain/firewall/exceptions/admits-exception"
import { commandToRequest } from "@glacis/domain/firewall/exceptions/exception-command"
import { type Incident, reasonAndWait } from "@glacis/domain/firewall/proxy/wording"
import { plural } from "@glacis/domain/kernel/text"
import { compromiseAdvice, moveAdvice } from "@glacis/domain/policy/advice"
import { remedyOf } from "@glacis/domain/policy/gaps/gaps"
import { Array as Arrays } from "effect"

const headings = [
  ["withheld", "held back"],
  ["warned", "passed with a warning"],
  ["refused", "refused"],
] as const

const adviceOn = (incident: Incident): string | undefined => {
  if (incident.gap !== undefined) return remedyOf(incident.gap)
  return incident.malware && incident.kind === "refused" ? (moveAdvice(incident) ?? "Remove it.") : undefined
}

const lineOf = (incident: Incident): string =>
  `  ${incident.name}@${incident.version}: ${reasonAndWait(incident)} ${adviceOn(incident) ?? ""}`.trimEnd()

export const atMost = (limit: number, lines: ReadonlyArray<string>): ReadonlyArray<string> =>
  lines.length > limit ? [...lines.slice(0, limit), `  and ${lines.length - limit} more`] : lines

/** Refusals come last, where the eye is. After a failure more is shown, since any of it may be the cause. */
export const summarise = (all: ReadonlyArray<Incident>, failed = true): ReadonlyArray<string> => {
  const release = ({ ecosystem, name, version }: Incident): string => `${ecosystem} ${name} ${version}`
  const refusedFirst = all.toSorted((a, b) => Number(a.kind === "refused") - Number(b.kind === "refused"))
  const incidents = [...new Map(refusedFirst.map((incident) => [release(incident), incident])).values()]
  const byKind = Arrays.groupBy(incidents, ({ kind }): string => kind)
  const limit = failed ? 50 : 10
  const wanted = byKind.refused ?? (failed ? (byKind.withheld ?? []) : [])
  const commands = wanted
    .filter(fileAdmitsException)
    .map((incident) => `  ${commandToRequest({ ...incident, ...incident.needs }, incident.scope)}`)
  return [
    ...headings.flatMap(([kind, heading]) => {
      const lines = byKind[kind]?.map(lineOf) ?? []
      return lines.length === 0
        ? []
        : [`glacis: ${plural(lines.length, "package")} ${heading}`, ...atMost(limit, lines)]
    }),
    ...(byKind.refused?.some(({ malware }) => malware) ? [`Malware was found. ${compromiseAdvice}`] : []),
    ...(commands.length === 0 ? [] : ["To ask for an exception:", ...atMost(10, commands)]),
  ]
}
