import type { LucideIcon } from "lucide-react"
import type { ComponentType } from "react"
import type { OperationName } from "../api/operations.ts"

export const sections = ["Monitor", "Intelligence", "Policy", "Decisions", "Account", "Admin"] as const

export interface PageEntry {
  readonly path: string
  readonly title: string
  /** The page is for those who may call this. */
  readonly needs: OperationName
  readonly load: () => Promise<{ readonly default: ComponentType }>
  /** Its place in the navigation. */
  readonly menu?: readonly [(typeof sections)[number], LucideIcon]
}
