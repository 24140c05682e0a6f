import { Stack } from "@mantine/core"
import type { ReactNode } from "react"
import type { ReplyOf } from "../api/operations.ts"
import { words } from "../design/format.ts"
import { RowTitle } from "../design/lists/listing.tsx"
import { Section } from "../design/page.tsx"
import { Remark } from "../design/states.tsx"

type Opinions = NonNullable<ReplyOf<"describePackage">["model_opinions"]>

const said = (word: string): string => words(word).toLowerCase()

export const ModelOpinions = ({ analyst, judge }: Opinions): ReactNode => (
  <Section title="A model's opinion">
    <Stack gap="sm" fz="sm" className="breaks">
      <div>
        <RowTitle>
          As analyst: {said(analyst.verdict)}, with {said(analyst.confidence_class)} confidence
        </RowTitle>
        {analyst.reasoning}
      </div>
      <div>
        <RowTitle>As judge of that: {said(judge.verdict)}</RowTitle>
        {judge.reasoning}
      </div>
      <Remark>From a scan with your organisation's model key. It never changes a verdict.</Remark>
    </Stack>
  </Section>
)
