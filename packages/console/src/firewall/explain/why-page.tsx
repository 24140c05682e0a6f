import type { PackageRef } from "@glacis/domain/packages/ecosystem"
import { Box, Button, Grid, Group, Stack, Text } from "@mantine/core"
import { useSetState } from "@mantine/hooks"
import { CircleHelp } from "lucide-react"
import { type ReactNode, useState } from "react"
import { useLocation } from "react-router"
import { Name, Picker } from "../../access/names.tsx"
import { TenantPage, useHoldsRole, useTenant } from "../../access/tenant.tsx"
import type { ReplyOf } from "../../api/operations.ts"
import { queryClient, useApi } from "../../api/queries.ts"
import { useFilters } from "../../design/address.ts"
import { FieldRow } from "../../design/forms/fields.tsx"
import { Panel } from "../../design/lists/listing.tsx"
import { Section } from "../../design/page.tsx"
import { Empty, Loaded, Notice } from "../../design/states.tsx"
import { PageLink } from "../../design/text.tsx"
import { GapNotice } from "../../packages/gap-notice.tsx"
import { VerdictTag } from "../../packages/verdict-tag.tsx"
import { packageAddress } from "../../search/addresses.ts"
import { blankRelease, isPurl, ReleaseFields, tidyRelease } from "../release-fields.tsx"
import { AskException } from "../scans/ask-exception.tsx"
import { Cascade, Rules } from "./explanation.tsx"

interface WhyQuery {
  readonly release: PackageRef
  readonly user: string | undefined
  readonly device: string | undefined
}

const QueryForm = ({ release: asked, ...whom }: WhyQuery): ReactNode => {
  const [filters, isAdmin] = [useFilters(), useHoldsRole("tenant_admin")]
  const [release, setRelease] = useState(asked)
  const [whose, set] = useSetState(whom)
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault()
        // An earlier answer to the same question must not pass for this one.
        void queryClient.resetQueries({ queryKey: ["explainDecision"] })
        filters.set({ ...tidyRelease(release), ...whose })
      }}
    >
      <Stack gap="sm">
        <ReleaseFields value={release} onChange={setRelease} />
        <FieldRow>
          <Picker
            kind="user"
            label="For a user"
            placeholder="Yourself"
            disabled={!isAdmin}
            value={whose.user}
            onChange={(user) => set({ user, device: undefined })}
          />
          <Picker
            kind="device"
            label="Or for a device"
            placeholder="None"
            value={whose.device}
            onChange={(device) => set({ device, user: undefined })}
          />
          <Button type="submit" mt="auto">
            Explain
          </Button>
        </FieldRow>
      </Stack>
    </form>
  )
}

const isFloored = (cascade: ReplyOf<"explainDecision">["cascade"]): boolean =>
  cascade.some(({ entries }) => entries.some(({ outcome, overridable }) => outcome === "decides" && !overridable))

const Answer = ({ release: asked, user, device }: WhyQuery): ReactNode => {
  const whyQuery = { ...asked, ecosystem: isPurl(asked.name) ? undefined : asked.ecosystem }
  const [requester, org_id] = [device ?? user, useTenant()]
  return (
    <Loaded query={useApi("explainDecision", { ...whyQuery, user_id: user, device_id: device, org_id })}>
      {({ release, action, reason, unchecked, gaps, malware_verdict, cascade, rules }) => (
        <>
          <Section
            title="Verdict"
            actions={<PageLink to={packageAddress(release)}>Findings and other versions</PageLink>}
          >
            <Stack gap="xs">
              <Group gap="xs">
                <VerdictTag action={action} unchecked={unchecked} gaps={gaps} />
                <Box fw={600} miw={0}>{`${release.name}@${release.version}`}</Box>
                <Text span size="sm" c="dimmed">
                  for {requester ? <Name id={requester} /> : "you"}
                </Text>
                {!requester && !org_id && (
                  <AskException
                    release={release}
                    action={action}
                    malicious={malware_verdict === "MALICIOUS"}
                    floor={isFloored(cascade)}
                  />
                )}
              </Group>
              <Text size="sm">{reason}</Text>
              <GapNotice of="release" gaps={gaps} unchecked={unchecked} />
              {malware_verdict === "MALICIOUS" && action !== "block" && (
                <Notice tone="danger" title="This release is malware, and your policy does not block it" />
              )}
            </Stack>
          </Section>
          <Grid>
            <Grid.Col span={{ base: 12, lg: 5 }}>
              <Cascade cascade={cascade} />
            </Grid.Col>
            <Grid.Col span={{ base: 12, lg: 7 }}>
              <Rules rules={rules} />
            </Grid.Col>
          </Grid>
        </>
      )}
    </Loaded>
  )
}

export default function WhyPage(): ReactNode {
  const [{ get }, { search }] = [useFilters(), useLocation()]
  const release = {
    ecosystem: get("ecosystem") ?? blankRelease.ecosystem,
    name: get("name") ?? "",
    version: get("version") ?? "",
  }
  const whyQuery: WhyQuery = { release, user: get("user"), device: get("device") }
  return (
    <TenantPage
      title="Why?"
      description="How a release is judged today, for a user or a device. Asking logs nothing and holds nothing."
    >
      <Panel>
        <QueryForm key={search} {...whyQuery} />
      </Panel>
      {release.name && (release.version || isPurl(release.name)) ? (
        <Answer {...whyQuery} />
      ) : (
        <Empty icon={CircleHelp} title="Name a release">
          You will see each scope's allowlist entries, each rule, and which of them decides.
        </Empty>
      )}
    </TenantPage>
  )
}
