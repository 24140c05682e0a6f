import { ActionIcon, Button, Modal } from "@mantine/core"
import { useDisclosure } from "@mantine/hooks"
import type { LucideIcon } from "lucide-react"
import { createContext, type ReactNode, use, useState } from "react"

interface OpenDialog extends Pick<DialogProps, "onWritten"> {
  readonly close: () => void
}

/** Undefined outside a dialog. */
export const DialogContext = createContext<OpenDialog | undefined>(undefined)

/** True while the page is kept out of sight, when its dialogs must leave the keyboard alone. */
export const PageHidden = createContext(false)

export interface DialogProps {
  readonly title: string
  /** The text of the button that opens it. Without one the button is its icon alone, and is named by the title. */
  readonly button?: string
  readonly icon?: LucideIcon
  /** `row` is the small button of a table's row. */
  readonly look?: "primary" | "plain" | "row"
  readonly disabled?: boolean
  readonly wide?: boolean
  /** Told when the form in it has succeeded. */
  readonly onWritten?: (() => void) | undefined
  /** Mounted anew each time that the dialog opens. */
  readonly children: ReactNode
}

export const Dialog = ({
  title,
  button,
  icon: Icon,
  look = "row",
  disabled = false,
  wide,
  onWritten,
  children,
}: DialogProps): ReactNode => {
  const [openings, setOpenings] = useState(0)
  const [opened, { open, close }] = useDisclosure(false, { onOpen: () => setOpenings(openings + 1) })
  const hidden = use(PageHidden)
  const icon = Icon && <Icon size={look === "row" ? 14 : 16} />
  return (
    <>
      {button === undefined ? (
        <ActionIcon variant="default" size={26} aria-label={title} title={title} disabled={disabled} onClick={open}>
          {icon}
        </ActionIcon>
      ) : (
        <Button
          variant={look === "primary" ? "filled" : "default"}
          size={look === "row" ? "compact-sm" : "sm"}
          fz={look === "row" ? "xs" : "sm"}
          leftSection={icon}
          disabled={disabled}
          onClick={open}
        >
          {button}
        </Button>
      )}
      <Modal
        opened={opened}
        onClose={close}
        title={title}
        size={wide ? "xl" : "lg"}
        // A stray click must not cost what was typed, or a secret that is shown once.
        closeOnClickOutside={false}
        closeOnEscape={!hidden}
        trapFocus={!hidden}
        styles={{ title: { fontWeight: 620, minWidth: 0 }, content: { overflowWrap: "anywhere" } }}
      >
        <DialogContext key={openings} value={{ close, onWritten }}>
          {children}
        </DialogContext>
      </Modal>
    </>
  )
}
