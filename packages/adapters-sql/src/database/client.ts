import * as PgClient from "@effect/sql-pg/PgClient"
import type { Unavailable } from "@glacis/domain/errors"
import { Layer, type Redacted } from "effect"
import { Reactivity } from "effect/reactivity"
import { snakeToCamel } from "effect/String"
import { SqlClient } from "effect/sql"
import { connectEmbedded, type Embedded } from "../embedded/connect.ts"
import { orUnavailable } from "./errors.ts"

export type DatabaseLocation = { readonly url: Redacted.Redacted } | Embedded

const connectServer = (url: Redacted.Redacted) =>
  PgClient.make({
    transformResultNames: snakeToCamel,
    transformJson: false,
    url,
    applicationName: "glacis",
    maxConnections: 10,
    connectTimeout: "5 seconds",
    acquireTimeout: "20 seconds",
    keepAlive: "10 seconds",
    // A replica that vanishes inside a transaction would keep its locks, and stop the others' writes, for hours.
    startupParameters: { idle_in_transaction_session_timeout: "30s" },
  })

export const clientLayer = (location: DatabaseLocation): Layer.Layer<SqlClient.SqlClient, Unavailable> =>
  Layer.effect(
    SqlClient.SqlClient,
    orUnavailable("url" in location ? connectServer(location.url) : connectEmbedded(location)),
  ).pipe(Layer.provide(Reactivity.layer), Layer.fresh)
