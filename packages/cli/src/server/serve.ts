import { SampleStore } from "@glacis/domain/surfaces/sync/sample-store"
import { CoverageLookup } from "@glacis/domain/sync/coverage-lookup"
import "effect/schema/SchemaJITCompiler/enable"
import { keepDeletingExpired } from "@glacis/adapters-sql/operation/retention"
import { sampleData } from "@glacis/adapters-upstream/sync/sample"
import { tracesLayer } from "@glacis/adapters-upstream/web/traces"
import { AccountStore } from "@glacis/domain/identity/accounts/account-store"
import { ensureFirstAdmin } from "@glacis/domain/identity/accounts/first-admin"
import type { Environment } from "@glacis/domain/kernel/environment"
import { keepWatchingFeeds } from "@glacis/domain/notifications/feed-alerts"
import { keepDelivering } from "@glacis/domain/notifications/worker"
import { KeyBroker } from "@glacis/domain/research/key-broker"
import { runResearchWorkers } from "@glacis/domain/research/worker"
import { keepBuildingExports } from "@glacis/domain/surfaces/export/build"
import { deriveDue, syncOnSchedule } from "@glacis/domain/surfaces/sync/sync-on-schedule"
import { inBackground } from "@glacis/domain/sync/background"
import { CommandFailed } from "@glacis/library/command-failed"
import { keepIndexCurrent } from "@glacis/library/lookup-index/refresh-index"
import {
  countSetting,
  numberSetting,
  type Overrides,
  readSettings,
  switchSetting,
  urlSetting,
} from "@glacis/library/settings/settings"
import { version } from "@glacis/library/version"
import { appLayer } from "@glacis/library/wiring/app"
import { Effect, Layer, Option } from "effect"
import { readAlertTargets } from "../sync/alert-targets.ts"
import { exitWith, print } from "../terminal/output.ts"
import { commandLine } from "./command-line.ts"
import { listen } from "./listen.ts"
import { logsLayer } from "./logs.ts"

interface ServeOptions extends Overrides {
  readonly host: Option.Option<string>
  readonly port: Option.Option<number>
  readonly sample: boolean
}

/** Printed before the port is opened: were that to fail, a generated password would be lost. */
const announceFirstAdmin = Effect.fnUntraced(function* (environment: Environment) {
  const accountStore = yield* AccountStore
  const organization = yield* accountStore.findOrganization()
  const password = environment.GLACIS_ADMIN_PASSWORD || undefined
  const email = environment.GLACIS_ADMIN_EMAIL || "admin@glacis.localhost"
  const admin = organization && (yield* ensureFirstAdmin(organization.id, { email, password }))
  if (admin === undefined) return
  const shown = password === undefined ? `${admin.password}  (shown this once)` : "as in GLACIS_ADMIN_PASSWORD"
  yield* print(`Admin sign-in\n  e-mail:   ${admin.email}\n  password: ${shown}\n`)
})

const announceAddress = Effect.fnUntraced(function* (url: string, { dataDir }: Overrides) {
  const coverageLookup = yield* CoverageLookup
  const { sample } = yield* coverageLookup.coverage
  yield* print(`Glacis ${version} is listening on ${url}`)
  if (sample) yield* print("It holds sample data only, until the first sync replaces it.")
  const database = Option.isSome(dataDir) ? ["--data-dir", dataDir.value] : []
  yield* print(
    `Try: curl ${url}/api/v1/cves/CVE-2021-44228\n     ${commandLine(["check", "pkg:npm/chalk@5.6.1", ...database])}`,
  )
})

const ownUrl = (host: string, port: number): string => {
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host
  return `http://${reachable.includes(":") ? `[${reachable}]` : reachable}:${port}`
}

const traceCollector = Effect.fnUntraced(function* (environment: Environment) {
  const forTraces = yield* urlSetting(environment, "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
  return forTraces ?? (yield* urlSetting(environment, "OTEL_EXPORTER_OTLP_ENDPOINT"))
})

const keepWorking = Effect.fnUntraced(function* (auditDays: number, alertTargets: ReadonlyArray<string>) {
  const keyBroker = yield* KeyBroker
  if (alertTargets.length > 0) yield* Effect.forkScoped(keepWatchingFeeds(alertTargets))
  yield* Effect.forkScoped(keepDelivering)
  yield* Effect.forkScoped(keepDeletingExpired({ auditDays }))
  yield* Effect.forkScoped(runResearchWorkers)
  yield* Effect.forkScoped(keyBroker.keepAccess)
  yield* Effect.forkScoped(keepBuildingExports)
  // A signal is how a server is meant to end.
  yield* Effect.onInterrupt(syncOnSchedule, () => exitWith(0))
})

export const serve = Effect.fnUntraced(
  function* (options: ServeOptions) {
    const settings = yield* readSettings(process.env, { ...options, workload: "serve" })
    const host = Option.getOrElse(options.host, () => process.env.GLACIS_HOST || "127.0.0.1")
    const port = Option.getOrUndefined(options.port) ?? (yield* numberSetting(process.env, "GLACIS_PORT")) ?? 8787
    if (!Number.isInteger(port) || port < 0 || port > 65_535)
      return yield* new CommandFailed({ detail: `${port} is no port` })
    const sample = options.sample || (yield* switchSetting(process.env, "GLACIS_SAMPLE"))
    if (sample && settings.production)
      return yield* new CommandFailed({ detail: "Sample data is refused in production" })

    const publicUrlAt = (bound: number): string => settings.publicUrl ?? ownUrl(host, bound)
    const auditDays = (yield* countSetting(process.env, "GLACIS_AUDIT_RETENTION_DAYS")) ?? 365
    const alertTargets = yield* readAlertTargets(process.env)
    const collector = yield* traceCollector(process.env)
    const namedUrls = collector === undefined ? settings.namedUrls : [...settings.namedUrls, collector]
    const traces = collector === undefined ? Layer.empty : tracesLayer(process.env, version)
    const app = yield* Layer.build(Layer.provideMerge(traces, appLayer({ ...settings, namedUrls })))
    yield* Effect.gen(function* () {
      const sampleStore = yield* SampleStore
      if (sample) yield* Effect.andThen(sampleStore.load(sampleData), deriveDue)
      yield* announceFirstAdmin(process.env)
      const { url, server } = yield* listen({ ...settings, host, port, publicUrlAt, version }, process.env)
      yield* announceAddress(url, options)
      yield* Effect.forkScoped(keepIndexCurrent(settings))
      yield* inBackground(Effect.provideContext(keepWorking(auditDays, alertTargets), server))
    }).pipe(Effect.provideContext(app))
  },
  Effect.scoped,
  Effect.provide(logsLayer(process.env)),
)
