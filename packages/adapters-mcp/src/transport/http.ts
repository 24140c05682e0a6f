import { Effect } from "effect"
import { dispatch, type McpServices, type Session } from "../protocol/dialect.ts"
import { faults, RpcError, rpcError } from "../protocol/errors.ts"
import { isNotification, type Message, type Response, receive, respond } from "../protocol/message.ts"
import { plain } from "../protocol/plain.ts"
import { headerText, mirroredHeaders, revisionNamedBy, statelessRevision } from "../protocol/revisions.ts"
import { answerStandard } from "../protocol/standard.ts"

type Headers = Readonly<Record<string, string | undefined>>

export interface Post {
  readonly headers: Headers
  readonly text: string
}

export interface Exchange {
  /** Keep-alive messages are not charged, or an idle client would use up its hourly rate. */
  readonly isFree: boolean
  readonly answer: (session: Session) => Effect.Effect<{ status: number; body?: Response }, never, McpServices>
}

const speaksMcp = (headers: Headers): boolean =>
  headers["mcp-protocol-version"] !== undefined || /text\/event-stream/i.test(headers.accept ?? "")

/**
 * The headers must match the body, or a gateway that decides by the headers could be tricked into passing another
 * request.
 */
const mismatchOf = (headers: Headers, message: Message): RpcError | undefined => {
  const named = revisionNamedBy(message)
  if (named === undefined && headers["mcp-protocol-version"] === statelessRevision) {
    return rpcError("invalidParams", `A request of ${statelessRevision} names its protocol version in params._meta`)
  }
  const [differing] =
    Object.entries(mirroredHeaders(message)).find(
      ([name, value]) => headerText(headers[name] ?? "") !== headerText(value),
    ) ?? []
  return differing === undefined ? undefined : rpcError("headerMismatch", `${differing} does not match the body`)
}

const statusOf = (response: Response, headers: Headers): number => {
  const code = "error" in response ? response.error.code : undefined
  if (code === faults.unsupportedVersion.code) return 400
  return code === faults.methodNotFound.code && headers["mcp-protocol-version"] === statelessRevision ? 404 : 200
}

const plainExchange = (text: string): Exchange => {
  const { id, message } = receive(text)
  const request = message instanceof RpcError || id !== null ? message : rpcError("invalidRequest", "The id is missing")
  return {
    isFree: false,
    answer: (session) =>
      respond(id, request instanceof RpcError ? Effect.fail(request) : dispatch(plain, session, request)).pipe(
        Effect.map((body) => ({ status: 200, body })),
      ),
  }
}

const standardExchange = ({ headers, text }: Post): Exchange => {
  const received = receive(text)
  if (isNotification(received)) return { isFree: true, answer: () => Effect.succeed({ status: 202 }) }
  const { id, message } = received
  const request = message instanceof RpcError ? message : (mismatchOf(headers, message) ?? message)
  if (request instanceof RpcError) {
    return { isFree: false, answer: () => Effect.map(respond(id, request), (body) => ({ status: 400, body })) }
  }
  return {
    isFree: request.method === "ping",
    answer: (session) =>
      respond(id, answerStandard(session, request, headers["mcp-protocol-version"])).pipe(
        Effect.map((body) => ({ status: statusOf(body, headers), body })),
      ),
  }
}

/** Reads a POST. There are no sessions and no streams, so any replica can answer any request. */
export const openExchange = (post: Post): Exchange =>
  speaksMcp(post.headers) ? standardExchange(post) : plainExchange(post.text)
