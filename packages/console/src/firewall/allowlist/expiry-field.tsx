import type { ReactNode } from "react"
import { counted } from "../../design/format.ts"
import { Choice, type Options } from "../../design/forms/fields.tsx"

/** 0 is for good. */
export const lasting = (days: number): string => (days === 0 ? "No end" : counted(days, "day"))

const spans: Options<number> = [1, 7, 30, 90, 365, 0].map((days) => [days, lasting(days)])

interface Props {
  /** What holds when no span is sent. */
  readonly usual: string
  readonly value: number | undefined
  readonly onChange: (days: number | undefined) => void
}

export const ExpiryField = ({ usual, ...field }: Props): ReactNode => (
  <Choice label="Lasts" options={[[undefined, usual], ...spans.filter(([, label]) => label !== usual)]} {...field} />
)
