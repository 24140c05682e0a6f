import type { Effect } from "effect"
import type { Entity, EntityName } from "../entity.ts"
import { cpeEntity } from "./cpe.ts"
import { cveEntity } from "./cve.ts"
import { cweEntity } from "./cwe.ts"
import { libraryEntity, malwareEntity, releaseEntity } from "./packages.ts"
import { productEntity, vendorEntity } from "./products.ts"

const all = {
  cve: cveEntity,
  cwe: cweEntity,
  vendor: vendorEntity,
  product: productEntity,
  library: libraryEntity,
  library_version: releaseEntity,
  malware: malwareEntity,
  cpe: cpeEntity,
}

type EntityServices = Effect.Services<ReturnType<(typeof all)[EntityName]["get" | "search"]>>

export const entities: Readonly<Record<EntityName, Entity<EntityServices>>> = all
