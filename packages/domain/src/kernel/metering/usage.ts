import { Schema } from "effect"

/** What is counted for each user and UTC day. */
export const UsageName = Schema.Literals([
  "rest_calls",
  "graphql_calls",
  "mcp_calls",
  "firewall_calls",
  "searches",
  "batch_lookups",
  "mpi_package_intel_lookups",
  "intel_query_lookups",
  "intel_expanded_lookups",
  "exports",
])
export type UsageName = typeof UsageName.Type

/** A counter that was never raised is absent. */
export type Usage = Readonly<Partial<Record<UsageName, number>>>

export type UsageOwner = { readonly userId: string } | { readonly orgId: string }

export const startOfDay = (now: number): number => new Date(now).setUTCHours(0, 0, 0, 0)

export const startOfMonth = (now: number): number => new Date(startOfDay(now)).setUTCDate(1)
