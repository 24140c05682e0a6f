import { Button, Group } from "@mantine/core"
import { skipToken, useMutation, useQuery } from "@tanstack/react-query"
import { Download, Link2, RotateCw } from "lucide-react"
import type { ReactNode } from "react"
import { Link, Navigate, useNavigate } from "react-router"
import { useSession } from "../../access/session.ts"
import { TierHint } from "../../access/tier-hint.tsx"
import { api, send } from "../../api/client.ts"
import type { ReplyOf } from "../../api/operations.ts"
import { queryClient } from "../../api/queries.ts"
import { useFilters } from "../../design/address.ts"
import { Page } from "../../design/page.tsx"
import { saveFile } from "../../design/save-file.ts"
import { ActionError } from "../../design/states.tsx"
import { ChooseFiles, DropZone, useDroppedFiles } from "./drop-zone.tsx"
import { ReportBody } from "./report-body.tsx"
import { ReportList } from "./report-list.tsx"
import { type Lockfiles, readLockfiles } from "./uploads.ts"

interface Scanned {
  readonly lockfiles: Lockfiles
  readonly scan: ReplyOf<"scanUpload">
}

const quiet = { variant: "default", size: "xs" } as const

const Result = ({ lockfiles, scan, onAgain }: Scanned & { readonly onAgain: () => void }): ReactNode => {
  const evidence = useMutation({
    mutationFn: async () => saveFile("cra-evidence.json", await (await send("reportEvidence", { lockfiles })).blob()),
  })
  return (
    <>
      <Group gap="xs">
        <Button {...quiet} leftSection={<RotateCw size={14} />} onClick={onAgain}>
          Scan again
        </Button>
        <Button {...quiet} leftSection={<Download size={14} />} onClick={() => saveFile("glacis.sarif", scan.sarif)}>
          SARIF
        </Button>
        {useSession().can("reportEvidence") && (
          <Button
            {...quiet}
            leftSection={<Download size={14} />}
            loading={evidence.isPending}
            onClick={() => evidence.mutate()}
          >
            CRA evidence
          </Button>
        )}
        <Button {...quiet} leftSection={<Link2 size={14} />} component={Link} to={`/reports/${scan.scan_id}`}>
          Stored report
        </Button>
        <TierHint tier="pro">CRA evidence</TierHint>
      </Group>
      <ActionError error={evidence.error} />
      <ReportBody {...scan} />
    </>
  )
}

// Only this tab has the files and every verdict. It keeps them a while, so that the back button leads to them.
queryClient.setQueryDefaults(["scanned"], { gcTime: 30 * 60_000 })

export default function ScanPage(): ReactNode {
  const navigate = useNavigate()
  const id = useFilters().get("scan")
  const { data } = useQuery<Scanned>({ queryKey: ["scanned", id], queryFn: skipToken })
  const { error, isPending, mutate } = useMutation({
    mutationFn: async (files: Promise<Lockfiles> | Lockfiles): Promise<Scanned> => {
      const lockfiles = await files
      return { lockfiles, scan: await api("scanUpload", { lockfiles }) }
    },
    onSuccess: (scanned) => {
      queryClient.setQueryData(["scanned", scanned.scan.scan_id], scanned)
      void queryClient.invalidateQueries()
    },
  })
  const scan = (files: Promise<Lockfiles> | Lockfiles): void => {
    // An earlier verdict must not stay on show, where it would pass for that of the new files.
    if (id !== undefined) void navigate("/scan")
    mutate(files, { onSuccess: (scanned) => void navigate(`/scan?scan=${scanned.scan.scan_id}`) })
  }
  const picker = { busy: isPending, onFiles: (files: ReadonlyArray<File>) => scan(readLockfiles(files)) }
  const over = useDroppedFiles(picker.onFiles)
  if (id === undefined) {
    return (
      <Page title="Scan" description="Judge a project's dependencies by your organisation's policy.">
        <DropZone {...picker} over={over} />
        <ActionError error={error} />
        <ReportList />
      </Page>
    )
  }
  if (data === undefined) return <Navigate to={`/reports/${encodeURIComponent(id)}`} replace />
  return (
    <Page
      title="Scan"
      description={data.scan.repository}
      actions={<ChooseFiles {...picker}>Scan other files</ChooseFiles>}
    >
      <Result key={id} {...data} onAgain={() => scan(data.lockfiles)} />
    </Page>
  )
}
