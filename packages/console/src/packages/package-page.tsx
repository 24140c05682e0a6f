import { Button, Group, TextInput } from "@mantine/core"
import { type ReactNode, useState } from "react"
import { useNavigate, useParams } from "react-router"
import { useSession } from "../access/session.ts"
import type { ReplyOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { usePaging } from "../design/address.ts"
import { Pager } from "../design/lists/data-table.tsx"
import { Page, Section } from "../design/page.tsx"
import { Loaded, Remark } from "../design/states.tsx"
import { PageLink } from "../design/text.tsx"
import { ModelOpinions } from "../research/model-opinions.tsx"
import { packageAddress } from "../search/addresses.ts"
import { Findings } from "./findings.tsx"
import { GapNotice } from "./gap-notice.tsx"
import { ReleaseVerdict } from "./release-verdict.tsx"
import { Releases } from "./releases.tsx"

interface Props {
  readonly found: ReplyOf<"describePackage">
}

/** The server's spelling of a purl escapes every `@` but the one before the version. */
const versionOf = ({ purl }: Props["found"]): string => decodeURIComponent(purl.split("@")[1] ?? "")

const VersionForm = ({ found }: Props): ReactNode => {
  const navigate = useNavigate()
  const [version, setVersion] = useState(versionOf(found))
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault()
        void navigate(packageAddress({ ...found, version: version.trim() }))
      }}
    >
      <Group gap="xs">
        <TextInput
          aria-label="Version"
          placeholder="Version"
          w={140}
          maxLength={256}
          value={version}
          onChange={(event) => setVersion(event.target.value)}
        />
        <Button type="submit" variant="default">
          Check
        </Button>
      </Group>
    </form>
  )
}

const Advisories = ({ found }: Props): ReactNode => {
  const paging = usePaging(10, "advisories")
  const ofRelease = versionOf(found) !== ""
  const none = `No loaded advisory names this ${ofRelease ? "release" : "package"}.`
  return (
    <Section title={ofRelease ? "Advisories of this release" : "Advisories of all releases"}>
      <Findings
        findings={found.findings.slice(paging.offset, paging.offset + paging.limit)}
        ofRelease={ofRelease}
        empty={found.findings.length === 0 && <Remark>{found.unchecked ? "Not known." : none}</Remark>}
      />
      <Pager paging={paging} total={found.findings.length} />
    </Section>
  )
}

const Details = ({ found }: Props): ReactNode => {
  const { ecosystem, name, verdict } = found
  return (
    <>
      <GapNotice of="package" {...found} />
      {verdict && <ReleaseVerdict ecosystem={ecosystem} name={name} verdict={verdict} />}
      {found.model_opinions && <ModelOpinions {...found.model_opinions} />}
      <Advisories found={found} />
      {useSession().can("listReleaseVerdicts") && <Releases ecosystem={ecosystem} name={name} />}
    </>
  )
}

export default function PackagePage(): ReactNode {
  const { "*": purl = "" } = useParams()
  const query = useApi("describePackage", { purl })
  const { data } = query
  const version = data && versionOf(data)
  return (
    <Page
      title={data ? `${data.name}${version ? `@${version}` : ""}` : purl || "Package"}
      description={
        data && (
          <>
            {data.ecosystem}
            {version && (
              <>
                {" "}
                · <PageLink to={packageAddress(data)}>All releases</PageLink>
              </>
            )}
          </>
        )
      }
      actions={data && <VersionForm key={data.purl} found={data} />}
    >
      <Loaded query={query}>{(found) => <Details found={found} />}</Loaded>
    </Page>
  )
}
