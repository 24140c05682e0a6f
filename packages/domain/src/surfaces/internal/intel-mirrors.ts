import type { InputSchema, OutputSchema, UseCase } from "../../kernel/access/use-case.ts"
import { getIntel } from "../unified/get-intel.ts"
import { listEntities } from "../unified/listings.ts"
import { intelSearchInput, searchIntel } from "../unified/search-intel.ts"
import { mirror } from "./mirror.ts"

/**
 * The only part of the internal plane that admits bundle keys. Their replies follow the tier at which they were minted.
 */
const withBundleKeys = <Input extends InputSchema, Output extends OutputSchema, R>(
  mirrored: UseCase<Input, Output, R>,
): UseCase<Input, Output, R> => ({ ...mirrored, policy: { ...mirrored.policy, accepts: ["internal", "bundle"] } })

export const listEntitiesInternally = withBundleKeys(mirror(listEntities))

export const searchIntelInternally = withBundleKeys(mirror(searchIntel, intelSearchInput(100, 500)))

export const getIntelInternally = withBundleKeys(mirror(getIntel))
