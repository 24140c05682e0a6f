import { login } from "@glacis/domain/identity/credentials/login"
import { Duration, Schema } from "effect"
import { HttpServerResponse } from "effect/http"
import type { Route } from "../api/route.ts"

export const sessionCookie = "glacis_session"

export const setSessionCookie: NonNullable<Route["finish"]> = (response, reply, request) => {
  const { access_token, expires_in } = Schema.decodeUnknownSync(login.output)(reply)
  return HttpServerResponse.setCookieUnsafe(response, sessionCookie, access_token, {
    httpOnly: true,
    sameSite: "strict",
    path: "/",
    maxAge: Duration.seconds(expires_in),
    // Trusting this header can only make the cookie stricter.
    secure: request.headers["x-forwarded-proto"] === "https",
  })
}

export const clearSessionCookie = (
  response: HttpServerResponse.HttpServerResponse,
): HttpServerResponse.HttpServerResponse =>
  HttpServerResponse.setCookieUnsafe(response, sessionCookie, "", { path: "/", expires: new Date(0) })
