import { createServer, type Server } from "node:http"
import { Effect } from "effect"
import { HttpServerResponse } from "effect/http"

/** Idle connections outlast a load balancer's usual minute, so that it never reuses one that is being closed. */
export const createListener = (): Server =>
  createServer({ requestTimeout: 60_000, connectionsCheckingInterval: 2000, keepAliveTimeout: 65_000 })

/**
 * Closing a server ends only its idle connections, so each later reply asks its client to hang up. A busy client would
 * otherwise stay until it was cut off.
 */
export const hangUpOnceClosed =
  (listener: Server) =>
  <E, R>(answer: Effect.Effect<HttpServerResponse.HttpServerResponse, E, R>) =>
    Effect.map(answer, (response) =>
      listener.listening ? response : HttpServerResponse.setHeader(response, "connection", "close"),
    )
