import "./to-do.css"
import type { ToDoEntry, ToDoFinding, ToDoGroup, ToDoList } from "@glacis/domain/inventory/to-do/to-do-view"
import { Button, Stack, Text } from "@mantine/core"
import { ChevronRight } from "lucide-react"
import { type ReactNode, useState } from "react"
import { SeverityBadge, Tag, VerdictBadge } from "../../design/badges.tsx"
import { count, counted } from "../../design/format.ts"
import { Section } from "../../design/page.tsx"
import { Detail, WithCode } from "../../design/text.tsx"
import { IdLink } from "../../search/links.tsx"

type Item = ToDoEntry | ToDoGroup

const Move = ({ package: name, version, move_to, advice }: Item): ReactNode => (
  <span className="breaks">
    <Text span inherit fw={600}>
      {name}
    </Text>{" "}
    {version}
    {move_to && (
      <Text span inherit fw={600}>
        {` → ${move_to}`}
      </Text>
    )}
    <Text span inherit c="dimmed">
      {advice && (move_to ? ` ${advice}` : ` · ${advice}`)}
    </Text>
  </span>
)

const Worst = ({ finding, children }: { readonly finding: ToDoFinding; readonly children: ReactNode }): ReactNode => (
  <Text span display="block" size="xs" className="breaks">
    {finding.malware ? (
      <Tag tone="danger">Malware</Tag>
    ) : (
      <SeverityBadge severity={finding.severity} score={finding.cvss} />
    )}{" "}
    {finding.actively_exploited && <Tag tone="danger">Exploited</Tag>} {children}
    {finding.undetermined && " (may apply)"}
    {finding.title && `: ${finding.title}`}
  </Text>
)

const wayTo = ({ path, via, direct }: ToDoEntry): string => {
  if (path !== undefined) return path.join(" › ")
  if (direct) return "A direct dependency"
  return via.length > 0 ? `Through ${via.join(", ")}` : "The files do not say what brings it"
}

interface RowProps {
  readonly item: Item
  readonly packages: readonly [ToDoEntry, ...ReadonlyArray<ToDoEntry>]
  readonly packageCount: number
  /** In place of the worst finding. */
  readonly reason?: string
}

/** Links are in the opened part alone, since a summary is itself a button. */
const Row = ({ item, packages, packageCount, reason }: RowProps): ReactNode => {
  const [{ worst, package: holder }] = packages
  const { location, action } = item
  return (
    <details className="to-do">
      <summary>
        <ChevronRight size={16} />
        <Move {...item} />
        <span className="to-do-worst">
          {reason === undefined && worst !== null ? (
            <Worst finding={worst}>{holder === item.package ? worst.id : `${worst.id} in ${holder}`}</Worst>
          ) : (
            <Text span size="xs" className="breaks">
              {reason}
            </Text>
          )}
        </span>
        <span className="to-do-place">
          <Text span size="xs" c="dimmed" className="breaks">
            {location && [location.file, location.line].filter(Boolean).join(":")}
            {item.other_locations > 0 && ` and ${count(item.other_locations)} more`}
          </Text>
          {action !== "allow" && <VerdictBadge action={action} />}
        </span>
      </summary>
      <ul>
        {packages.map((entry) => (
          <li key={`${entry.package} ${entry.version} ${entry.location?.file}`}>
            <Move {...entry} />
            {entry.worst && (
              <Worst finding={entry.worst}>
                <IdLink id={entry.worst.id} />
              </Worst>
            )}
            <Detail>{wayTo(entry)}</Detail>
          </li>
        ))}
        {packageCount > packages.length && (
          <li>
            <Detail>And {counted(packageCount - packages.length, "more package")}</Detail>
          </li>
        )}
      </ul>
    </details>
  )
}

const shownAtFirst = 6

const Rows = ({ title, items }: { readonly title: string; readonly items: ReadonlyArray<Item> }): ReactNode => {
  const [isWhole, setWhole] = useState(false)
  const hidden = isWhole ? 0 : Math.max(0, items.length - shownAtFirst)
  if (items.length === 0) return null
  return (
    <div>
      <Text component="h3" className="eyebrow" mb={6}>
        {title}
      </Text>
      {items.slice(0, items.length - hidden).map((item) => {
        const key = `${item.ecosystem} ${item.package} ${item.version} ${item.location?.file}`
        return "packages" in item ? (
          <Row key={key} item={item} packages={item.packages} packageCount={item.package_count} />
        ) : (
          <Row
            key={key}
            item={item}
            packages={[item]}
            packageCount={1}
            reason={[item.reason, ...item.notes].join("; ")}
          />
        )
      })}
      {hidden > 0 && (
        <Button size="compact-xs" variant="subtle" onClick={() => setWhole(true)}>
          Show {count(hidden)} more
        </Button>
      )}
    </div>
  )
}

const scopes = [
  [false, "Production"],
  [null, "Scope not known"],
  [true, "Development"],
] as const

export const ToDo = ({ to_do }: { readonly to_do?: ToDoList }): ReactNode => {
  if (to_do === undefined) return null
  const { stops, notices, groups, left_out } = to_do
  if (stops.length + notices.length + groups.length === 0) return null
  return (
    <Section
      title="To do"
      description={
        <WithCode>{"A version clears its package's own findings; `glacis fix` plans for those below it."}</WithCode>
      }
    >
      <Stack gap="sm">
        <Rows title="Stopped" items={stops} />
        <Rows title="To look at" items={notices} />
        {scopes.map(([dev, title]) => (
          <Rows key={title} title={title} items={groups.filter((group) => group.dev === dev)} />
        ))}
        {left_out > 0 && (
          <Detail>
            <WithCode>{`And ${count(left_out)} more, which \`glacis scan --all\` lists.`}</WithCode>
          </Detail>
        )}
      </Stack>
    </Section>
  )
}
