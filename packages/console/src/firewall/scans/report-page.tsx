import { Button } from "@mantine/core"
import { Download } from "lucide-react"
import type { ReactNode } from "react"
import { useParams } from "react-router"
import { useApi } from "../../api/queries.ts"
import { moment } from "../../design/format.ts"
import { Page } from "../../design/page.tsx"
import { saveFile } from "../../design/save-file.ts"
import { Loaded } from "../../design/states.tsx"
import { BuildOrigin } from "../build-origin.tsx"
import { ScannedBy } from "./ask-exception.tsx"
import { ReportBody } from "./report-body.tsx"
import { originOf } from "./report-list.tsx"

export default function ReportPage(): ReactNode {
  const { id = "" } = useParams()
  const query = useApi("getScanReport", { scan_id: id })
  const { data } = query
  return (
    <Page
      title={data?.repository || "Scan report"}
      description={
        data && (
          <>
            Scanned {moment(data.created_at)} · {originOf(data)}
            {(data.commit || data.run_url) && " · "}
            <BuildOrigin build={{ commit: data.commit ?? null, run_url: data.run_url ?? null }} />
          </>
        )
      }
      actions={
        data && (
          <Button
            variant="default"
            leftSection={<Download size={14} />}
            onClick={() => saveFile(`scan-${data.scan_id}.json`, JSON.stringify(data, null, 2))}
          >
            JSON
          </Button>
        )
      }
    >
      <Loaded query={query}>
        {(scan) => (
          <ScannedBy value={scan.scanned_by ?? undefined}>
            <ReportBody
              {...scan}
              results={[...scan.blocked_packages, ...scan.warnings]}
              description="As they were then. A stored report keeps the blocked, held and warned packages."
            />
          </ScannedBy>
        )}
      </Loaded>
    </Page>
  )
}
