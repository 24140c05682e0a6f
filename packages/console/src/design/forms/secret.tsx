import { Button, Code, CopyButton, Group, Input } from "@mantine/core"
import { Check, Copy } from "lucide-react"
import type { ReactNode } from "react"
import { Notice } from "../states.tsx"

/** One click selects it all, since a browser gives no clipboard to a page that came over plain HTTP. */
export const Copyable = ({ label, children }: { readonly label: string; readonly children: string }): ReactNode => (
  <Input.Wrapper label={label} labelElement="div" role="group" aria-label={label}>
    <Group gap="xs" wrap="nowrap" align="flex-start">
      <Code flex={1} p={9} style={{ userSelect: "all", overflowWrap: "anywhere" }}>
        {children}
      </Code>
      {isSecureContext && (
        <CopyButton value={children}>
          {({ copied, copy }) => (
            <Button
              variant="default"
              flex="none"
              leftSection={copied ? <Check size={14} /> : <Copy size={14} />}
              onClick={copy}
            >
              {copied ? "Copied" : "Copy"}
            </Button>
          )}
        </CopyButton>
      )}
    </Group>
  </Input.Wrapper>
)

export const ShownOnce = (): ReactNode => (
  <Notice tone="caution" title="Copy it now: it is shown this once">
    Glacis keeps only a hash. If it gets lost, make another.
  </Notice>
)
