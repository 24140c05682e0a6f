import {
  MutationCache,
  QueryCache,
  QueryClient,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
  useMutation,
  useQuery,
} from "@tanstack/react-query"
import { api, endedSession } from "./client.ts"
import type { Given, InputOf, OperationName, ReplyOf } from "./operations.ts"

export const sessionKey = ["session"]

const recheckSession = (error: Error): void => {
  if (endedSession(error)) void queryClient.invalidateQueries({ queryKey: sessionKey })
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: recheckSession }),
  mutationCache: new MutationCache({ onError: recheckSession }),
  defaultOptions: {
    // Searches count towards a quota, so nothing is asked again unprompted. A server on the same machine needs no network.
    queries: { retry: false, refetchOnWindowFocus: false, refetchOnReconnect: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
})

type QueryOptions<Reply> = Pick<UseQueryOptions<Reply>, "enabled" | "refetchInterval" | "placeholderData" | "staleTime">

/** Reads through a use case, again whenever the input changes. */
export const useApi = <Name extends OperationName>(
  name: Name,
  input: Given<InputOf<Name>>,
  options: QueryOptions<ReplyOf<Name>> = {},
): UseQueryResult<ReplyOf<Name>> =>
  useQuery({ queryKey: [name, input], queryFn: ({ signal }) => api(name, input, signal), ...options })

interface Action<Input> extends Pick<UseMutationResult, "error" | "isPending"> {
  readonly mutate: (input: Input) => void
}

/**
 * Writes through a use case, and then reads everything on screen again. Until that is done the same write is not sent
 * a second time, as a double click would have it.
 */
export const useAction = <Name extends OperationName>(name: Name): Action<Given<InputOf<Name>>> => {
  const { error, isPending, mutate } = useMutation({
    mutationKey: [name],
    mutationFn: (input: Given<InputOf<Name>>) => api(name, input),
    onSuccess: () => queryClient.invalidateQueries(),
  })
  const isUnderWay = (input: unknown): boolean =>
    queryClient.isMutating({
      mutationKey: [name],
      predicate: ({ state }) => JSON.stringify(state.variables) === JSON.stringify(input),
    }) > 0
  return { error, isPending, mutate: (input) => isUnderWay(input) || mutate(input) }
}
