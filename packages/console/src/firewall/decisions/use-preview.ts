import { type UseQueryResult, useQuery } from "@tanstack/react-query"
import type { Preview, Queue, Verb } from "./queue.ts"

export const usePreview = (queue: Queue, verb: Verb, ids: ReadonlyArray<string>): UseQueryResult<Preview> =>
  useQuery({ queryKey: ["preview", verb, ids], queryFn: () => queue.preview(ids, verb), gcTime: 0 })
