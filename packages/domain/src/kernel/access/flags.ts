import { Context, type Effect, Schema } from "effect"
import type { Unavailable } from "../errors.ts"

interface FlagDefinition {
  readonly does: string
  readonly default?: true
  /** The flag changes or removes behaviour instead of adding some, so the recommended preset leaves it off. */
  readonly optIn?: true
}

const registry = {
  enable_extended_fields: { does: "Adds Glacis's own fields, such as findings and decided_by, to replies" },
  enable_supply_chain_firewall: { does: "Package evaluation; needs the rules engine too" },
  enable_firewall_rules_engine: { does: "Firewall rules; evaluation needs it" },
  enable_firewall_approval_workflow: { does: "The approval queue" },
  enable_firewall_approval_raise_on_evaluate: { does: "Evaluation queues an approval for each package that it holds" },
  show_firewall_approvals_page: { does: "Lists the approval queue" },
  enable_firewall_webhook_notifications: { does: "Alerts for blocked, held and warned packages" },
  enable_firewall_alert_digests: { does: "Chat and mail get one digest for a call, and no repeats within a day" },
  enable_firewall_exception_requests: { does: "Exception requests, and the audit log for every member" },
  enable_firewall_tiered_allowlist: { does: "The allowlist routes" },
  enable_firewall_endpoint_mode: { does: "Device enrollment and the agent routes" },
  enable_firewall_enrollment_token_issuance: { does: "Single-use enrollment tokens" },
  enable_firewall_registry_proxy: { does: "The npm and PyPI registry proxy" },
  enable_scf_seat_licensing: { does: "Seat licences and seat requests", default: true },
  enable_purple_enrichment_fields: { does: "Links, root cause, ransomware and malware history on detail replies" },
  enable_cve_batch_lookup: { does: "Batch CVE lookup" },
  enable_cve_search_gating_v2: { does: "Sign-in for by-product, and the search quota on CVE lists", optIn: true },
  enable_cve_attack_techniques: { does: "ATT&CK techniques of a CVE" },
  enable_cwe_catalog_intelligence: { does: "The CWE catalogue in analysis replies and on CVE detail" },
  enable_cwe_intelligence_endpoint: { does: "The merged CWE table and the single CWE lookup" },
  enable_cwe_exploited_cves: { does: "Exploited CVEs by CWE" },
  enable_cwe_owasp_threat_tiered_api: { does: "Shapes CWE, OWASP and threat analysis by tier" },
  enable_frontier_model_cve_intel: { does: "CVEs credited to AI systems" },
  enable_package_intel_api: { does: "Package intelligence" },
  enable_cra_intel_surface: { does: "CRA evidence for components" },
  enable_intel_query_surface: { does: "The unified query surface and its tools" },
  enable_intel_research_triggers: { does: "Research jobs" },
  enable_global_intel_license: { does: "Bundle licences, bundle keys and expanded composition" },
  enable_mpi_tier_separation: { does: "Counts an organisation's bundle towards its users" },
  enable_mpi_reasoning_enterprise: { does: "Model opinions on package scans" },
  enable_token_hub_byok_registration: { does: "Registration of a tenant's model keys" },
  enable_adv_fetch: { does: "Vendor advisories on the internal plane" },
  enable_internal_bulk_export: { does: "Bulk export on the internal plane" },
  enable_org_team_admin_scoping: { does: "The organisation list on the internal plane" },
  enable_org_adopt_and_merge: { does: "Adopting users into, and merging, organisations", optIn: true },
  int_api_enabled: { does: "The internal plane", default: true },
  int_session_tokens_enabled: { does: "Session tokens for the internal plane" },
} as const satisfies Record<string, FlagDefinition>

/** The name of a feature flag. */
export type FlagName = keyof typeof registry

export const flagRegistry: Readonly<Record<FlagName, FlagDefinition>> = registry

export const isFlagName = (name: string): name is FlagName => Object.hasOwn(registry, name)

export const flagNames: ReadonlyArray<FlagName> = Object.keys(registry).filter(isFlagName)

export const Preset = Schema.Literals(["recommended", "spec"])
export type Preset = typeof Preset.Type

/** The flags that are on. */
export type Flags = ReadonlySet<FlagName>

export interface FlagSources {
  readonly environment: ReadonlyMap<string, boolean>
  readonly stored: ReadonlyMap<string, boolean>
  readonly preset: Preset
}

export interface FlagState {
  readonly enabled: boolean
  readonly source: "environment" | "stored" | "preset" | "default"
}

export const resolveFlag = (name: FlagName, { environment, stored, preset }: FlagSources): FlagState => {
  const [fromEnvironment, fromStore] = [environment.get(name), stored.get(name)]
  if (fromEnvironment !== undefined) return { enabled: fromEnvironment, source: "environment" }
  if (fromStore !== undefined) return { enabled: fromStore, source: "stored" }
  if (preset === "recommended" && !flagRegistry[name].optIn) return { enabled: true, source: "preset" }
  return { enabled: flagRegistry[name].default ?? false, source: "default" }
}

export const resolveFlags = (sources: FlagSources): Flags =>
  new Set(flagNames.filter((name) => resolveFlag(name, sources).enabled))

/** Which feature flags are on. The gate reads it for every call. */
export class FlagStore extends Context.Service<
  FlagStore,
  {
    readonly current: Effect.Effect<FlagSources & { readonly enabled: Flags }, Unavailable>
    /** Null drops the stored value. */
    store(name: FlagName, enabled: boolean | null): Effect.Effect<void, Unavailable>
  }
>()("glacis/kernel/FlagStore") {}
