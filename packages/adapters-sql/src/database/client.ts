import type { Unavailable } from "@glacis/domain/kernel/errors"
import { Layer, type Redacted } from "effect"
import { Reactivity } from "effect/reactivity"
import { SqlClient } from "effect/sql"
import { connectEmbedded, type Embedded } from "../embedded/connect.ts"
import { connectServer } from "./connect-server.ts"
import { orUnavailable } from "./errors.ts"

export type DatabaseLocation = { readonly url: Redacted.Redacted } | Embedded

export const clientLayer = (location: DatabaseLocation): Layer.Layer<SqlClient.SqlClient, Unavailable> =>
  Layer.effect(
    SqlClient.SqlClient,
    orUnavailable("url" in location ? connectServer(location.url) : connectEmbedded(location)),
  ).pipe(Layer.provide(Reactivity.layer), Layer.fresh)
