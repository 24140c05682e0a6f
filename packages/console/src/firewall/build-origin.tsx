import type { Build } from "@glacis/domain/kernel/build-context"
import type { ReactNode } from "react"
import { OutsideLink } from "../design/text.tsx"

/** The pipeline that a call came from, with a link to its run. The caller chose the address, so its host is shown. */
export const BuildOrigin = ({ build }: { readonly build: Build | undefined }): ReactNode => {
  const { source, event_type, repository, ref, commit, run_url } = build ?? {}
  const words = [source, event_type, repository, ref, commit?.slice(0, 12)].filter(Boolean).join(" · ")
  return (
    <>
      {words}
      {words && run_url && " · "}
      {run_url && <OutsideLink href={run_url}>run on {run_url.split("/")[2]}</OutsideLink>}
    </>
  )
}
