import type { KeyCategory, KeyScope } from "@glacis/domain/kernel/access/key-scopes"
import { Bot, Database, Globe, type LucideIcon, ShieldCheck, Webhook } from "lucide-react"
import type { Options } from "../../design/forms/fields.tsx"

export interface Category {
  readonly title: string
  readonly purpose: string
  readonly icon: LucideIcon
  /** Highest first. */
  readonly scopes: Options<KeyScope>
  /** Said to those who may not mint it. */
  readonly needs: string
}

const byName: Readonly<Record<KeyCategory, Category>> = {
  fetch: {
    title: "Vulnerability Fetch",
    purpose: "Look up, search and enrich CVEs over REST and GraphQL.",
    icon: Database,
    scopes: [
      ["api_unlimited", "Unlimited"],
      ["api_power", "Power"],
      ["api_integration", "Integration"],
      ["api_basic", "Basic"],
    ],
    needs: "Needs the registered tier",
  },
  mcp: {
    title: "MCP Client",
    purpose: "Give an AI client the tool interface.",
    icon: Bot,
    scopes: [["mcp", ""]],
    needs: "Needs the pro tier",
  },
  firewall: {
    title: "Malware Firewall",
    purpose: "Judge packages from the command line, CI and the registry proxy.",
    icon: ShieldCheck,
    scopes: [["firewall", ""]],
    needs: "Needs the registered tier",
  },
  webhook: {
    title: "Webhook Ingress",
    purpose: "Send the lockfiles of pull requests and builds to be scanned.",
    icon: Webhook,
    scopes: [["webhook", ""]],
    needs: "Needs the pro tier",
  },
  bundle: {
    title: "Global Intel",
    purpose: "Query all intelligence at the tier of your licence.",
    icon: Globe,
    scopes: [["api_global_intel", ""]],
    needs: "Needs a Global Intel licence and the registered tier",
  },
}

export const categories: ReadonlyArray<Category> = Object.values(byName)

export const categoryOf = (scope: string | undefined): Category | undefined =>
  categories.find(({ scopes }) => scopes.some(([candidate]) => candidate === scope))
