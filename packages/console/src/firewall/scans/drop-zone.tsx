import { Button, FileButton, Paper } from "@mantine/core"
import { useWindowEvent } from "@mantine/hooks"
import { FileUp } from "lucide-react"
import { type ReactNode, useRef, useState } from "react"
import { Empty } from "../../design/states.tsx"
import { maxMebibytes } from "./uploads.ts"

interface Props {
  readonly busy: boolean
  readonly onFiles: (files: ReadonlyArray<File>) => void
}

/** The whole window takes a drop, since a browser would otherwise leave the page to show the file. */
export const useDroppedFiles = (onFiles: Props["onFiles"]): boolean => {
  const [over, setOver] = useState(false)
  useWindowEvent("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return
    event.preventDefault()
    setOver(true)
  })
  useWindowEvent("dragleave", () => setOver(false))
  useWindowEvent("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])]
    setOver(false)
    if (files.length === 0) return
    event.preventDefault()
    onFiles(files)
  })
  return over
}

export const ChooseFiles = ({ busy, onFiles, children }: Props & { readonly children: string }): ReactNode => {
  const reset = useRef<() => void>(null)
  const choose = (files: Array<File>): void => {
    if (files.length > 0) onFiles(files)
    // Otherwise choosing the same file again, once it is mended, would do nothing.
    reset.current?.()
  }
  return (
    <FileButton multiple resetRef={reset} onChange={choose}>
      {(props) => (
        <Button {...props} loading={busy}>
          {children}
        </Button>
      )}
    </FileButton>
  )
}

export const DropZone = ({ over, ...props }: Props & { readonly over: boolean }): ReactNode => (
  <Paper className="drop-zone" data-over={over} aria-busy={props.busy}>
    <Empty
      icon={FileUp}
      title="Drop lockfiles or SBOMs here"
      action={<ChooseFiles {...props}>Choose files</ChooseFiles>}
    >
      Lockfiles of npm, Python, Go, Rust, Gradle, Ruby, .NET and PHP projects, or CycloneDX and SPDX in JSON. With their
      manifests, Glacis tells whether they are up to date. Up to {maxMebibytes} MiB. The files are not kept.
    </Empty>
  </Paper>
)
