import { operationLister } from "../console/operations.ts"
import { browsingRoutes } from "../console/routes.ts"
import { evidenceRoutes } from "../evidence/routes.ts"
import { approvalRoutes } from "../firewall/approvals/routes.ts"
import { deviceRoutes } from "../firewall/endpoint/routes.ts"
import { proxyRoutes } from "../firewall/proxy/routes.ts"
import { firewallRoutes } from "../firewall/routes.ts"
import { seatRoutes } from "../firewall/seats/routes.ts"
import { webhookRoutes } from "../firewall/uploads/routes.ts"
import { accessRoutes } from "../identity/routes.ts"
import { attributionRoutes } from "../intel/cve/attribution-routes.ts"
import { cveRoutes } from "../intel/cve/routes.ts"
import { exploitationRoutes } from "../intel/exploitation/routes.ts"
import { lifecycleRoutes } from "../intel/lifecycle/routes.ts"
import { scoringRoutes } from "../intel/scoring/routes.ts"
import { weaknessRoutes } from "../intel/weakness/routes.ts"
import { notificationRoutes } from "../notifications/routes.ts"
import { researchRoutes } from "../research/routes.ts"
import { exportRoutes } from "../surfaces/export/routes.ts"
import { internalGroups } from "../surfaces/internal/routes.ts"
import { packageRoutes } from "../surfaces/packages/routes.ts"
import { intelRoutes } from "../surfaces/unified/routes.ts"
import { syncRoutes } from "../sync/routes.ts"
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
