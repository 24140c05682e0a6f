import type { Resolver } from "@glacis/domain/firewall/installs/resolver"
import { findRelease } from "@glacis/domain/packages/registry/listing"
import { resolvers } from "../../packages/resolve-range.ts"
import { dependenciesOf } from "../proxy/dependencies.ts"

export const resolver: Resolver["Service"] = {
  pinned: ({ ecosystem, range }) => resolvers[ecosystem].pinned(range),
  fits: (version, { ecosystem, range }) => resolvers[ecosystem].fits(version, range),
  pick: (listing, { ecosystem, range }) => {
    const { pinned, pick } = resolvers[ecosystem]
    const exact = pinned(range)
    return exact === undefined ? pick(listing, range) : findRelease(ecosystem, listing, exact)?.version
  },
  dependenciesOf,
}
