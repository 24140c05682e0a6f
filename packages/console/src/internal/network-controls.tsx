import { Stack } from "@mantine/core"
import type { ReactNode } from "react"
import { api } from "../api/client.ts"
import { useApi } from "../api/queries.ts"
import { Facts } from "../design/charts/figures.tsx"
import { counted, words } from "../design/format.ts"
import { Confirm } from "../design/forms/form.tsx"
import { DataTable } from "../design/lists/data-table.tsx"
import { Section } from "../design/page.tsx"
import { Loaded, Notice } from "../design/states.tsx"
import { TimeAgo } from "../design/text.tsx"

export const NetworkControls = (): ReactNode => (
  <Section title="Network controls" description="The server's environment sets these.">
    <Loaded query={useApi("getAllowlistReport", {})}>
      {({
        effective,
        system_allowlist,
        caller_ip,
        caller_allowed,
        require_paired_token,
        observations,
        observation_total,
      }) => (
        <Stack gap="sm">
          <Facts
            of={{
              "Address check": words(effective),
              "Allowed addresses": system_allowlist.join(", "),
              "Your address": `${caller_ip}${caller_allowed === false ? ", which is not allowed" : ""}`,
              "Companion token": require_paired_token ? "Required" : "Not required",
            }}
          />
          {observation_total > 0 && (
            <Notice
              tone="caution"
              title={`Monitor mode let through ${counted(observation_total, "call")} that enforcing would refuse`}
              action={
                <Confirm
                  title="Forget these calls"
                  button="Forget"
                  submit="Forget"
                  run={() => api("clearObservations", {})}
                >
                  The list starts again from nothing.
                </Confirm>
              }
            />
          )}
          <DataTable
            label="Calls let through"
            rows={[...observations.entries()]}
            keyOf={([index]) => String(index)}
            columns={[
              { title: "Address", cell: ([, { client_ip }]) => client_ip },
              { title: "Call", cell: ([, { method, path }]) => <div className="breaks">{`${method} ${path}`}</div> },
              { title: "When", wide: true, cell: ([, { observed_at }]) => <TimeAgo instant={observed_at} /> },
            ]}
            empty={null}
          />
        </Stack>
      )}
    </Loaded>
  </Section>
)
