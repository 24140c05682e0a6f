import type { Action } from "@glacis/domain/policy/action"
import type { UseQueryResult } from "@tanstack/react-query"
import { useTenant } from "../../access/tenant.tsx"
import type { ReplyOf } from "../../api/operations.ts"
import { useApi } from "../../api/queries.ts"
import type { Options } from "../../design/forms/fields.tsx"

/** Strongest first. */
export const ruleActions: Options<Action> = [
  ["block", "Block"],
  ["require_approval", "Hold for approval"],
  ["warn", "Warn"],
  ["audit", "Audit"],
  ["allow", "Allow"],
]

/** A tenant has no more than this, so one page holds them all. */
export const mostRules = 1000

export const useRules = (): UseQueryResult<ReplyOf<"listRules">> =>
  useApi("listRules", { limit: mostRules, org_id: useTenant() })
