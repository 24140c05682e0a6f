// `glacis/domain`. What is exported here stays exported: add with care.

// Tiers: declare who sees each field of a shape, and project values through it.

export { project, type View } from "@glacis/domain/kernel/shaping/projector"
export { type Audience, audiences, type Tier } from "@glacis/domain/kernel/shaping/tier"
export { OpenStruct, open, visibleFrom } from "@glacis/domain/kernel/shaping/visibility"

// Confidence classes and scores.

export { eolRisk } from "@glacis/domain/intel/scoring/formulas/eol-risk"
export { psHp } from "@glacis/domain/intel/scoring/formulas/ps-hp"
export { psOssScore } from "@glacis/domain/intel/scoring/formulas/ps-oss"
export { baseScore } from "@glacis/domain/packages/advisories/cvss"
export { ConfidenceClass, confidenceClass, confidenceCutpoints } from "@glacis/domain/surfaces/unified/classes"

// Packages, and the advisories that match them.

export type { PackageAdvisory } from "@glacis/domain/packages/advisories/advisory"
export { type Assessment, compileDossier, type PackageDossier } from "@glacis/domain/packages/advisories/assess"
export { type CveSignalInputs, type CveSignals, signalsOf } from "@glacis/domain/packages/advisories/cve-signals"
export type { Finding } from "@glacis/domain/packages/advisories/finding"
export { type Ecosystem, findEcosystem, normaliseName, type PackageRef } from "@glacis/domain/packages/ecosystem"
export { formatPurl, type Purl, packageOfPurl, parsePurl, purlOfPackage } from "@glacis/domain/packages/purl"

// The decision, and the facts that it is made on.

export type { Action } from "@glacis/domain/policy/action"
export type { AllowlistEntry, Cascade, Scope } from "@glacis/domain/policy/cascade"
export { compilePolicy, type Decision, decide, type FirewallPolicy } from "@glacis/domain/policy/decide"
export type { PackageFacts, PackageRequest } from "@glacis/domain/policy/facts/facts"
export { type Examined, examineRelease, type ReleaseSources } from "@glacis/domain/policy/facts/gather-facts"
export type { Gap } from "@glacis/domain/policy/gaps/gaps"
export type { Rule } from "@glacis/domain/policy/rules/rule"
export { starterRules } from "@glacis/domain/policy/rules/starter-rules"

// Who may decide an exception or an approval.

export { type AllowRequest, type Authority, authorityOver } from "@glacis/domain/policy/authority"

// CRA evidence.

export { assembleEvidence, type EvidenceContext, type Submission } from "@glacis/domain/evidence/assemble"
export { LibraryEvidence } from "@glacis/domain/evidence/evidence"
export { type Exploitation, judgeExploitation } from "@glacis/domain/intel/exploitation/exploitation"
export type { Evidence } from "@glacis/domain/intel/exploitation/exploitation-store"

// Scans.

export type { Inventory } from "@glacis/domain/inventory/inventory"
export { exitCodeOf, type ScanReport } from "@glacis/domain/inventory/scan"

// Use cases.

export { getLibraryEvidence } from "@glacis/domain/evidence/get-evidence"
export { evaluatePackages } from "@glacis/domain/firewall/evaluate"
export { getCve } from "@glacis/domain/intel/cve/get-cve"
export { listKev } from "@glacis/domain/intel/cve/list-kev"
export { lookUpCves } from "@glacis/domain/intel/cve/look-up-cves"
export { searchCves } from "@glacis/domain/intel/cve/search/search-cves"
export { getStatus } from "@glacis/domain/surfaces/sync/get-status"

// The gate that every use case is called through, with its two ports.

export { type Caller, type Member, operatorOf } from "@glacis/domain/kernel/access/caller"
export { fixedFlags } from "@glacis/domain/kernel/access/fixed-flags"
export { type FlagName, FlagStore, type Flags } from "@glacis/domain/kernel/access/flags"
export { invoke } from "@glacis/domain/kernel/access/gate"
export { decodeInput } from "@glacis/domain/kernel/access/input"
export type { UseCase } from "@glacis/domain/kernel/access/use-case"
export { type DomainError, type ErrorCode, Unavailable } from "@glacis/domain/kernel/errors"
export { Meters } from "@glacis/domain/kernel/metering/meters"
export { unmetered } from "@glacis/domain/kernel/metering/unmetered"

// The ports that verdicts and evidence read.

export { SeatLookup } from "@glacis/domain/firewall/seats/seat-lookup"
export type { SeatTerms } from "@glacis/domain/firewall/seats/seat-store"
export { ExploitationLookup } from "@glacis/domain/intel/exploitation/exploitation-lookup"
export { VerdictLookup } from "@glacis/domain/intel/malware/verdict-lookup"
export type { OwnVerdicts } from "@glacis/domain/intel/malware/verdict-store"
export { AdvisoryLookup, type LookupKey } from "@glacis/domain/packages/advisories/advisory-lookup"
export { type RegistryAnswer, RegistryFacts, type RegistryQuery } from "@glacis/domain/packages/registry/registry-facts"
export { PolicyLookup } from "@glacis/domain/policy/policy-lookup"
export { advisorySource, type Coverage } from "@glacis/domain/sync/coverage"
export { CoverageLookup } from "@glacis/domain/sync/coverage-lookup"

// The ports that verdicts write to.

export { type ApprovalDraft, ApprovalQueue, type Raised } from "@glacis/domain/firewall/approvals/approval-queue"
export { AuditSink } from "@glacis/domain/firewall/audit/audit-sink"
export { type Message, Outbox } from "@glacis/domain/notifications/outbox"

// Whole stores, for a host that replaces one under `glacisLayer`.

export { type AuditEntry, AuditLog } from "@glacis/domain/firewall/audit/audit-log"
export { AdvisoryStore } from "@glacis/domain/packages/advisories/advisory-store"
