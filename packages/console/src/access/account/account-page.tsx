import type { UsageName } from "@glacis/domain/kernel/metering/usage"
import { Lock } from "lucide-react"
import type { ReactNode } from "react"
import { api } from "../../api/client.ts"
import { useApi } from "../../api/queries.ts"
import { Facts } from "../../design/charts/figures.tsx"
import { count, words } from "../../design/format.ts"
import { Dialog } from "../../design/forms/dialog.tsx"
import { TextField, useFields } from "../../design/forms/fields.tsx"
import { Form } from "../../design/forms/form.tsx"
import { DataTable } from "../../design/lists/data-table.tsx"
import { Columns, Page, Section } from "../../design/page.tsx"
import { Loaded, Notice } from "../../design/states.tsx"
import { useSession } from "../session.ts"
import { TeamList } from "../users/memberships.tsx"
import { BundleNotice, BundleSection, capped } from "./bundle.tsx"

const meters: Readonly<Record<UsageName, string>> = {
  rest_calls: "REST calls",
  graphql_calls: "GraphQL calls",
  mcp_calls: "MCP calls",
  firewall_calls: "Firewall calls",
  searches: "Searches",
  batch_lookups: "Batch lookups",
  mpi_package_intel_lookups: "Package lookups",
  intel_query_lookups: "Intel queries",
  intel_expanded_lookups: "Expanded intel lookups",
  exports: "Exports",
}

const PasswordForm = (): ReactNode => {
  const [{ repeated, ...passwords }, field] = useFields({ current_password: "", new_password: "", repeated: "" })
  const fresh = { type: "password", autoComplete: "new-password", required: true, minLength: 8 }
  return (
    <Form
      submit="Change the password"
      run={() =>
        repeated === passwords.new_password
          ? api("changePassword", passwords)
          : Promise.reject(new Error("The two new passwords differ"))
      }
      result={() => (
        <Notice tone="good" title="The password is changed">
          Your other sessions have ended.
        </Notice>
      )}
    >
      <TextField
        label="Current password"
        type="password"
        autoComplete="current-password"
        required
        {...field("current_password")}
      />
      <TextField {...fresh} label="New password" description="At least 8 characters." {...field("new_password")} />
      <TextField {...fresh} label="Once more" {...field("repeated")} />
    </Form>
  )
}

export default function AccountPage(): ReactNode {
  const { user, organization } = useSession()
  const profile = useApi("getTierProfile", {})
  const limits = profile.data?.limits
  const aside = (
    <>
      <Section title="You">
        <Facts
          of={{
            "E-mail": user?.email,
            Organisation: organization?.name,
            Role: user && words(user.role),
            Teams: user && user.teams.length > 0 && <TeamList teams={user.teams} />,
            Tier: user && words(user.tier),
            "Searches a day": limits && capped(limits.searches_per_day),
            "Ids in a batch": limits && capped(limits.max_batch_size),
          }}
        />
      </Section>
      <BundleSection />
    </>
  )
  return (
    <Page
      title="Account and usage"
      actions={
        <Dialog title="Change your password" button="Change password" icon={Lock} look="plain">
          <PasswordForm />
        </Dialog>
      }
    >
      <BundleNotice />
      <Columns aside={aside}>
        <Section title="Usage" description="Of your sessions and keys. Days and months are UTC.">
          <Loaded query={profile}>
            {({ usage, usage_this_month }) => (
              <DataTable
                label="Usage"
                rows={Object.entries(meters)}
                keyOf={([name]) => name}
                columns={[
                  { title: "Meter", cell: ([, label]) => label },
                  { title: "Today", right: true, cell: ([name]) => count(usage[name] ?? 0) },
                  { title: "This month", right: true, cell: ([name]) => count(usage_this_month[name] ?? 0) },
                ]}
                empty={null}
              />
            )}
          </Loaded>
        </Section>
      </Columns>
    </Page>
  )
}
