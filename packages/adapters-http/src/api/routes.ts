import { accessRoutes } from "../access/routes.ts"
import { operationLister } from "../console/operations.ts"
import { browsingRoutes } from "../console/routes.ts"
import { attributionRoutes } from "../cve/attribution-routes.ts"
import { cveRoutes } from "../cve/routes.ts"
import { evidenceRoutes } from "../evidence/routes.ts"
import { exploitationRoutes } from "../exploitation/routes.ts"
import { exportRoutes } from "../export/routes.ts"
import { approvalRoutes } from "../firewall/approvals/routes.ts"
import { deviceRoutes } from "../firewall/devices/routes.ts"
import { notificationRoutes } from "../firewall/notifications/routes.ts"
import { proxyRoutes } from "../firewall/proxy/routes.ts"
import { firewallRoutes } from "../firewall/routes.ts"
import { seatRoutes } from "../firewall/seats/routes.ts"
import { webhookRoutes } from "../firewall/webhook/routes.ts"
import { intelRoutes } from "../intel/routes.ts"
import { internalGroups } from "../internal/routes.ts"
import { lifecycleRoutes } from "../lifecycle/routes.ts"
import { packageRoutes } from "../packages/routes.ts"
import { researchRoutes } from "../research/routes.ts"
import { scoringRoutes } from "../scoring/routes.ts"
import { syncRoutes } from "../sync/routes.ts"
import { weaknessRoutes } from "../weakness/routes.ts"
import { type Route, route } from "./route.ts"

const listOperations = operationLister((): ReadonlyArray<Route<unknown>> => routes)

const groups = {
  access: accessRoutes,
  console: [route("GET", "/api/v1/user/me/operations", listOperations), ...browsingRoutes],
  ...internalGroups,
  export: exportRoutes,
  cve: cveRoutes,
  packages: packageRoutes,
  evidence: evidenceRoutes,
  exploitation: exploitationRoutes,
  firewall: firewallRoutes,
  attribution: attributionRoutes,
  intel: intelRoutes,
  lifecycle: lifecycleRoutes,
  approvals: approvalRoutes,
  devices: deviceRoutes,
  notifications: notificationRoutes,
  seats: seatRoutes,
  proxy: proxyRoutes,
  scoring: scoringRoutes,
  webhook: webhookRoutes,
  research: researchRoutes,
  sync: syncRoutes,
  weakness: weaknessRoutes,
}

type ServicesOf<Member> = Member extends Route<infer R> ? R : never

/** Every use case that has a route, with its name, input and output. */
export type RoutedUseCase = (typeof groups)[keyof typeof groups][number]["useCase"]

/** The ports that the routes' use cases need. */
export type RouteServices = ServicesOf<(typeof groups)[keyof typeof groups][number]>

export const routeGroups: Readonly<Record<string, ReadonlyArray<Route<RouteServices>>>> = groups

export const routes: ReadonlyArray<Route<RouteServices>> = Object.values(routeGroups).flat()
