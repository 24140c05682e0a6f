import type { ReactNode } from "react"
import { useSession } from "../access/session.ts"
import type { ReplyOf } from "../api/operations.ts"
import { useApi } from "../api/queries.ts"
import { Facts } from "../design/charts/figures.tsx"
import { Section } from "../design/page.tsx"
import { Loaded, Remark } from "../design/states.tsx"
import { WithFeeds } from "../sync/with-feeds.tsx"

type Product = ReplyOf<"getCveEolStatus">["products"][number]

const outlookOf = ({ non_fixable, unfixed_releases, undetermined_releases, eol_releases }: Product): string => {
  const ended = (releases: ReadonlyArray<string>): string =>
    releases.filter((name) => eol_releases.includes(name)).join(", ")
  if (non_fixable === null) return `May stay unfixed in ${ended(undetermined_releases) || "ended releases"}`
  return non_fixable ? `Stays unfixed in ${ended(unfixed_releases)}` : "No ended release is left without a fix"
}

const Outlook = ({ id }: { readonly id: string }): ReactNode => (
  <Loaded query={useApi("getCveEolStatus", { cve_id: id })}>
    {({ products }) =>
      products.length === 0 ? (
        <Remark>It names no product whose support dates are tracked.</Remark>
      ) : (
        <Facts of={Object.fromEntries(products.map((product) => [product.product_name, outlookOf(product)]))} />
      )
    }
  </Loaded>
)

export const EndedReleases = ({ id }: { readonly id: string }): ReactNode =>
  useSession().can("getCveEolStatus") && (
    <Section title="End of life">
      <WithFeeds needs={["eol", "nvd", "eol-correlation"]}>
        <Outlook id={id} />
      </WithFeeds>
    </Section>
  )
