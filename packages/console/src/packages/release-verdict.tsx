import type { ReactNode } from "react"
import { useSession } from "../access/session.ts"
import type { ReplyOf } from "../api/operations.ts"
import { verdicts } from "../design/badges.tsx"
import { Figure, Figures } from "../design/charts/figures.tsx"
import { count, counted, day, unknown, words } from "../design/format.ts"
import { Notice } from "../design/states.tsx"
import { PageLink } from "../design/text.tsx"
import { AskException } from "../firewall/scans/ask-exception.tsx"
import { type Named, packageAddress } from "../search/addresses.ts"
import { doubtOf } from "./verdict-tag.tsx"

interface Props extends Pick<Named, "ecosystem" | "name"> {
  readonly verdict: NonNullable<ReplyOf<"describePackage">["verdict"]>
}

/** What the caller's policy makes of one release, and the way out. */
export const ReleaseVerdict = ({ ecosystem, name, verdict }: Props): ReactNode => {
  const { version, action, reason, floor, unchecked, malicious, findings, severity, trust_context: trust } = verdict
  const { recommended_version: upgrade, recommended_version_leaves: leaves } = verdict
  const doubt = doubtOf(verdict)
  const { label, tone } = doubt === undefined ? verdicts[action] : ({ label: doubt, tone: "caution" } as const)
  return (
    <>
      <Notice
        tone={tone}
        title={malicious ? `${label}: this release is malware` : label}
        action={
          !malicious && (
            <AskException release={{ ecosystem, name, version }} action={action} malicious={false} floor={floor} />
          )
        }
      >
        {reason}
        {useSession().can("explainDecision") && (
          <>
            {" · "}
            <PageLink to={`/why?${new URLSearchParams({ ecosystem, name, version })}`}>Why?</PageLink>
          </>
        )}
        {malicious && (
          <div>
            If it was ever installed, treat that machine as compromised, and replace the secrets that it could reach.
          </div>
        )}
      </Notice>
      {trust.typosquat_of && (
        <Notice tone="caution">Its name imitates the popular package {trust.typosquat_of}.</Notice>
      )}
      {trust.deprecated && (
        <Notice tone="caution" title="Deprecated">
          {trust.deprecated}
        </Notice>
      )}
      <Figures>
        <Figure label="Advisories" value={unchecked && findings === 0 ? unknown : count(findings)}>
          {severity && `The worst is ${severity.toLowerCase()}`}
        </Figure>
        <Figure label="Move to" value={upgrade || unknown}>
          {upgrade ? (
            <PageLink to={packageAddress({ ecosystem, name, version: upgrade })}>
              {leaves.length === 0
                ? "Has no known advisory"
                : `Still has ${counted(leaves.length, "advisory", "advisories")}`}
              . See its verdict
            </PageLink>
          ) : (
            findings > 0 && "No better version is known"
          )}
        </Figure>
        {trust.published_at && (
          <Figure label="Released" value={day(trust.published_at)}>
            {trust.has_install_script && "Runs a script when installed"}
          </Figure>
        )}
        {trust.license && (
          <Figure label="Licence" value={trust.license}>
            {trust.license_category && words(trust.license_category)}
          </Figure>
        )}
      </Figures>
    </>
  )
}
