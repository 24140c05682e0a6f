import { Group, Paper, Progress, Text } from "@mantine/core"
import { Fragment, type ReactNode } from "react"
import { colorOf, type Tone } from "../badges.tsx"

/** A row of `Figure`s. */
export const Figures = ({ children }: { readonly children: ReactNode }): ReactNode => (
  <dl className="figures">{children}</dl>
)

interface FigureProps {
  readonly label: string
  readonly value: string
  readonly tone?: Tone | false | undefined
  readonly children?: ReactNode
}

export const Figure = ({ label, value, tone, children }: FigureProps): ReactNode => (
  <Paper withBorder p="md" miw={0} flex="1 1 140px">
    <dt className="eyebrow">{label}</dt>
    <Text component="dd" fz={24} fw={640} lh={1.4} {...(tone && { c: colorOf(tone) })}>
      {value}
    </Text>
    {children && (
      <Text component="dd" size="xs" c="dimmed">
        {children}
      </Text>
    )}
  </Paper>
)

interface FactsProps {
  readonly of: Readonly<Record<string, ReactNode>>
  /** Long values, which go under their labels at phone width. */
  readonly prose?: boolean
}

/** Values by their labels. One that is absent leaves no line. */
export const Facts = ({ of, prose }: FactsProps): ReactNode => (
  <dl className="facts" data-prose={prose}>
    {Object.entries(of)
      .filter(([, value]) => value)
      .map(([label, value]) => (
        <Fragment key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
  </dl>
)

interface MeterProps {
  readonly fraction: number
  readonly color?: string
  /** The value in words, which is all that a screen reader gets. */
  readonly children: string
}

export const Meter = ({ fraction, color = "var(--chart-blue)", children }: MeterProps): ReactNode => (
  <Group gap={4} wrap="nowrap" mih={20}>
    <Progress aria-hidden value={100 * fraction} color={color} flex={1} miw={{ base: 16, sm: 80 }} />
    <Text span size="xs" ta="right" miw={42}>
      {children}
    </Text>
  </Group>
)
