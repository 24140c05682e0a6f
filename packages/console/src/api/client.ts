import type { errorCodeHeader } from "@glacis/adapters-http/api/error-codes"
import type { Given, InputOf, ItemOf, OperationName, ReplyOf } from "./operations.ts"
import { describeProblem, type Problem } from "./problem.ts"

// The console takes no code from the server, so the name is repeated here, and its type keeps the two alike.
const codeHeader: typeof errorCodeHeader = "x-glacis-error"

/** A call that did not succeed. Its status is 0 when no answer came. */
export class ApiError extends Error {
  readonly status: number
  readonly problem: Problem

  constructor(status: number, problem: Problem) {
    super(describeProblem(problem) ?? `The server answered ${status}`)
    this.status = status
    this.problem = problem
  }
}

export const endedSession = (error: unknown): boolean => error instanceof ApiError && error.status === 401

type Address = Pick<ItemOf<"listOperations">, "method" | "path">

const operationList: Address = { method: "GET", path: "/api/v1/user/me/operations" }

let addresses: ReadonlyMap<string, Address> = new Map()

/** The console knows only the address of `listOperations`, and learns all the others from its reply. */
export const learnAddresses = ({ items }: ReplyOf<"listOperations">): void => {
  addresses = new Map(items.map((operation) => [operation.name, operation]))
}

const toRequest = ({ method, path }: Address, input: object): Request => {
  const fields = new Map<string, unknown>(Object.entries(input).filter(([, value]) => value !== undefined))
  const filled = path.replace(/(?<=\/)[:*](\w+)/g, (_, name: string) => {
    const value = encodeURIComponent(String(fields.get(name)))
    fields.delete(name)
    return value
  })
  if (method === "POST" || method === "PUT") {
    const body = JSON.stringify(Object.fromEntries(fields))
    return new Request(filled, { method, body, headers: { "content-type": "application/json" } })
  }
  const pairs = [...fields].flatMap(([name, value]) => [value].flat().map((item) => [name, String(item)]))
  return new Request(pairs.length === 0 ? filled : `${filled}?${new URLSearchParams(pairs)}`, { method })
}

/** The successful response itself, for a route that answers with a file. */
export const send = async <Name extends OperationName>(
  name: Name,
  input: Given<InputOf<Name>>,
  signal: AbortSignal | null = null,
): Promise<Response> => {
  const address = name === "listOperations" ? operationList : addresses.get(name)
  if (address === undefined) throw new ApiError(404, { detail: "This feature is switched off, or needs a sign-in" })
  const response = await fetch(toRequest(address, input), { signal }).catch(() => {
    throw new ApiError(0, { detail: "Glacis cannot be reached" })
  })
  if (response.ok) return response
  const problem: Problem = await response.json().catch(() => ({}))
  throw new ApiError(response.status, { ...problem, code: response.headers.get(codeHeader) })
}

/** Calls a use case by its name. The server that sent this code shapes each reply by the schema that types it. */
export const api = async <Name extends OperationName>(
  name: Name,
  input: Given<InputOf<Name>>,
  signal?: AbortSignal,
): Promise<ReplyOf<Name>> => (await send(name, input, signal)).json()
