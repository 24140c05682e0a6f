import { Context, type Effect } from "effect"
import type { Inventory } from "../../inventory/inventory.ts"
import type { ScanReport } from "../../inventory/scan.ts"
import type { Member } from "../../kernel/access/caller.ts"
import type { InvalidInput, TooLarge, Unavailable } from "../../kernel/errors.ts"
import type { Page, PageRequest } from "../../kernel/paging.ts"
import type { ScanHeading, StoredScan } from "./scan-view.ts"

export interface Upload {
  readonly path: string
  readonly content: string
  readonly encoding: "utf8" | "base64"
}

export const maxUploadedPackages = 20_000

/** Each file's text, by its path. */
type Texts = ReadonlyMap<string, string>

export class LockfileReader extends Context.Service<
  LockfileReader,
  {
    /** An include is looked for among the uploads alone. A file that cannot be read fails the whole. */
    read(uploads: ReadonlyArray<Upload>): Effect.Effect<Inventory & { readonly texts: Texts }, InvalidInput | TooLarge>
    /** Of the bytes that `read` parses, in hex. */
    sha256(upload: Upload): string
  }
>()("glacis/firewall/LockfileReader") {}

export class SarifWriter extends Context.Service<
  SarifWriter,
  { write(report: ScanReport, texts: Texts): Effect.Effect<string> }
>()("glacis/firewall/SarifWriter") {}

export const scanRetentionDays = 90

export class ScanStore extends Context.Service<
  ScanStore,
  {
    /** Gives the scan's id. */
    save(by: Pick<Member, "orgId" | "userId">, scan: StoredScan): Effect.Effect<string, Unavailable>
    find(
      orgId: string,
      scanId: string,
    ): Effect.Effect<(StoredScan & { readonly scanned_by: string | null }) | undefined, Unavailable>
    /** Newest first. */
    list(orgId: string, userId: string | undefined, page: PageRequest): Effect.Effect<Page<ScanHeading>, Unavailable>
  }
>()("glacis/firewall/ScanStore") {}
