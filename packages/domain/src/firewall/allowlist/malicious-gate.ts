import { Effect } from "effect"
import { type Linkage, NeedsAcknowledgement, Refused } from "../../kernel/errors.ts"
import type { EntryDraft } from "./entry.ts"
import { findLinkages } from "./linkage.ts"
import { currentPosture, type Posture } from "./posture.ts"

export interface Screened {
  readonly draft: EntryDraft
  readonly linkage: Linkage | undefined
  /** A `NeedsAcknowledgement` is lifted by an acknowledgement. A `Refused` is final. */
  readonly refusal: Refused | NeedsAcknowledgement | undefined
}

/**
 * Keeps an acknowledgement only for known malware. One given in advance would admit a release that is hijacked later.
 */
export const asStored = ({ draft, linkage }: Screened): EntryDraft => ({
  ...draft,
  malicious_override_ack: draft.malicious_override_ack && linkage?.status === "exact",
})

const grounds = ({ signals, sources }: Linkage): string =>
  [...sources, ...signals.map((signal) => signal.replace(/^malware: /, ""))].join("; ")

const gateRefusal = (draft: EntryDraft, linkage: Linkage | undefined, posture: Posture): Screened["refusal"] => {
  const { package_name: name, version } = draft
  if (draft.ecosystem === null) return new Refused({ detail: `An allow needs an ecosystem. Name the one of ${name}.` })
  if (linkage === undefined) return undefined
  if (linkage.status === "wildcard_covers_compromised") {
    return new Refused({
      detail: `Allowing every version of ${name} would admit malware (${grounds(linkage)}). Name one version that is not malicious.`,
      linkage,
    })
  }
  if (draft.malicious_override_ack || (linkage.status === "indeterminate" && posture === "fail_open")) return undefined
  const finding = linkage.status === "exact" ? "is confirmed malicious" : "cannot be cleared of malware"
  return new NeedsAcknowledgement({
    detail: `${name}@${version ?? "*"} ${finding} (${grounds(linkage)}). Allowing it needs an acknowledgement: --ack-malicious, or malicious_override_ack.`,
    linkage,
  })
}

/** Says what the gate makes of each draft, and writes nothing. A block always passes. */
export const screen = Effect.fnUntraced(function* (orgId: string, drafts: ReadonlyArray<EntryDraft>) {
  const [linkages, posture] = [yield* findLinkages(orgId, drafts), yield* currentPosture]
  return drafts.map(
    (draft, index): Screened =>
      draft.verdict === "block"
        ? { draft, linkage: undefined, refusal: undefined }
        : { draft, linkage: linkages[index], refusal: gateRefusal(draft, linkages[index], posture) },
  )
})
