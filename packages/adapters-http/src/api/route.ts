import type { InputSchema, OutputSchema, UseCase } from "@glacis/domain/kernel/access/use-case"
import type { HttpServerRequest, HttpServerResponse } from "effect/http"

/**
 * A use case at an address. The server, OpenAPI, the typed client and the access tests are all made from these.
 * Path parameters, and then the query or the JSON body, fill the fields of the use case's input.
 */
export interface Route<R = never> {
  readonly method: "GET" | "POST" | "PUT" | "DELETE"
  readonly path: `/${string}`
  readonly useCase: UseCase<InputSchema, OutputSchema, R>
  readonly bodyLimit: number
  readonly status: number
  /** What an unexpected failure says. */
  readonly failure: string
  /** The last parameter takes the rest of the path, slashes and all. */
  readonly endsOpen?: true
  /** Adds what only HTTP has, such as a cookie. */
  readonly finish?: (
    response: HttpServerResponse.HttpServerResponse,
    reply: unknown,
    request: HttpServerRequest.HttpServerRequest,
  ) => HttpServerResponse.HttpServerResponse
}

export interface RouteTo<Input extends InputSchema, Output extends OutputSchema, R, Name extends string>
  extends Route<R> {
  readonly useCase: UseCase<Input, Output, R, Name>
}

export const kibibytes = (count: number): number => count * 1024

export const route = <Input extends InputSchema, Output extends OutputSchema, R, Name extends string>(
  method: Route["method"],
  path: Route["path"],
  useCase: UseCase<Input, Output, R, Name>,
  options: Partial<Pick<Route, "bodyLimit" | "status" | "failure" | "endsOpen" | "finish">> = {},
): RouteTo<Input, Output, R, Name> => ({
  method,
  path,
  useCase,
  bodyLimit: kibibytes(64),
  status: 200,
  failure: "Internal server error",
  ...options,
})

export const hasBody = ({ method }: Pick<Route, "method">): boolean => method === "POST" || method === "PUT"

export const pathParameters = (path: string): ReadonlyArray<string> => path.match(/(?<=\/:)\w+/g) ?? []

/** The path as the router is given it. */
export const patternOf = ({ path, endsOpen }: Pick<Route, "path" | "endsOpen">): Route["path"] =>
  endsOpen ? `/${path.slice(1).replace(/:\w+$/, "*")}` : path
