/** One line of `glacis doctor`. */
export interface Check {
  readonly check: string
  readonly state: "ok" | "warning" | "failed"
  readonly detail: string
}
