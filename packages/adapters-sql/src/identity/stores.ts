import { Layer } from "effect"
import { metersLayer } from "../kernel/meters.ts"
import { accountStoreLayer } from "./account-store.ts"
import { adminLogLayer } from "./admin-log.ts"
import { keyStoreLayer } from "./key-store.ts"
import { organizationStoreLayer } from "./organization-store.ts"
import { teamStoreLayer } from "./team-store.ts"
import { userStoreLayer } from "./user-store.ts"

export const accessStoresLayer = Layer.mergeAll(
  accountStoreLayer,
  adminLogLayer,
  keyStoreLayer,
  metersLayer,
  organizationStoreLayer,
  teamStoreLayer,
  userStoreLayer,
)
