import type { UseQueryResult } from "@tanstack/react-query"
import { useEffect, useRef } from "react"
import type { ReplyOf } from "../api/operations.ts"
import { queryClient, sessionKey, useApi } from "../api/queries.ts"

export type Status = ReplyOf<"getStatus">
export type Source = Status["sources"][number]

const isSyncing = ({ state }: Pick<Source, "state">): boolean => state === "syncing"

/** Follows a running sync closely. */
export const useStatus = (): UseQueryResult<Status> =>
  useApi(
    "getStatus",
    {},
    { staleTime: 1000, refetchInterval: ({ state }) => (state.data?.sources.some(isSyncing) ? 2000 : 30_000) },
  )

/** Drops every answer that was read from the sample once it is gone, since nothing on the page would mark it as such. */
export const useSampleEnd = (isSample: boolean | undefined): void => {
  const wasSample = useRef(false)
  useEffect(() => {
    if (wasSample.current && isSample === false) {
      void queryClient.resetQueries({
        predicate: ({ queryKey: [name] }) => name !== "getStatus" && name !== sessionKey[0],
      })
    }
    wasSample.current = isSample ?? wasSample.current
  }, [isSample])
}
