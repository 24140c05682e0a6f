import { List, Text } from "@mantine/core"
import type { ReactNode } from "react"
import { useSession } from "../access/session.ts"
import { TierHint } from "../access/tier-hint.tsx"
import type { ReplyOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { Facts, Meter } from "../design/charts/figures.tsx"
import { Section } from "../design/page.tsx"
import { Loaded } from "../design/states.tsx"

type Score = ReplyOf<"getScore">
type Component = keyof NonNullable<Score["components"]>

const components: ReadonlyArray<readonly [Component, string]> = [
  ["cvss", "Severity"],
  ["epss", "EPSS"],
  ["kev", "Known exploited"],
  ["exploit", "Exploit code"],
  ["ransomware", "Ransomware"],
  ["enterprise", "Watchlist"],
  ["github", "GitHub activity"],
  ["bugbounty", "Bug bounties"],
]

const levels = { H: [1, "High"], M: [2 / 3, "Medium"], L: [1 / 3, "Low"] } as const

const meterOf = ({ components: values, component_levels }: Score, name: Component): ReactNode => {
  const [value, level] = [values?.[name], component_levels?.[name]]
  if (typeof value === "number") return <Meter fraction={value}>{value.toFixed(2)}</Meter>
  if (level) return <Meter fraction={levels[level][0]}>{levels[level][1]}</Meter>
  return (
    <Text size="xs" c="dimmed" ta="right" lh="20px">
      No data
    </Text>
  )
}

const Reasons = ({ id }: { readonly id: string }): ReactNode => (
  <Loaded query={useApi("getScore", { cve_id: id })}>
    {(score) => (
      <>
        {score.component_levels && (
          <Facts of={Object.fromEntries(components.map(([name, label]) => [label, meterOf(score, name)]))} />
        )}
        <List size="sm" spacing={4} mt="sm">
          {score.hp_reasons.map((reason) => (
            <List.Item key={reason}>{reason}</List.Item>
          ))}
        </List>
      </>
    )}
  </Loaded>
)

export const ScoreComponents = ({ id }: { readonly id: string }): ReactNode => (
  <Section title="Score components">
    {useSession().can("getScore") && <Reasons id={id} />}
    <TierHint tier="registered">The reasons</TierHint>
    <TierHint tier="pro">Each component</TierHint>
  </Section>
)
