import { Effect } from "effect"
import type { RoleOf } from "../../inventory/fix/steering.ts"
import type { DomainError } from "../../kernel/errors.ts"
import type { FileVerdict, PackageVerdicts, VerdictQuery, VerdictSource } from "./verdicts.ts"

const unjudged: PackageVerdicts = { rulings: [], sample_data: false, caveat: null, exception_scope: "user" }

/** With the proxy's flag off there are no verdicts on downloads. The plan and the scan after it still have theirs. */
const unlessOff = (asking: Effect.Effect<PackageVerdicts, DomainError>) =>
  Effect.catchIf(
    asking,
    (error) => error._tag === "Forbidden" && error.code === "proxy_off",
    () => Effect.succeed(unjudged),
  )

/**
 * The verdicts for a package manager that carries out a fix. It does not see the versions that it would take in place
 * of the planned ones. It does see what stays locked, even if that is refused, or one finding without a fix would keep
 * it from renewing the lockfile at all. Malware is never downloaded.
 */
export const steered = (source: VerdictSource, roleOf: RoleOf): VerdictSource => {
  const stays = ({ name }: VerdictQuery, { version }: FileVerdict): boolean => roleOf({ name, version }) === "kept"
  const displacedIn = ({ name, offers }: VerdictQuery): ReadonlyArray<FileVerdict> =>
    offers
      .filter(({ version }) => roleOf({ name, version }) === "displaced")
      .map(({ file, version }) => ({
        file,
        version,
        action: "block",
        reason: "the fix takes another version",
        passes_at: null,
      }))
  return {
    screen: (query, revision) =>
      Effect.map(unlessOff(source.screen(query, revision)), (verdicts) => {
        const rulings = [...displacedIn(query), ...verdicts.rulings.filter((ruling) => !stays(query, ruling))]
        return { ...verdicts, rulings: [...new Map(rulings.map((ruling) => [ruling.file, ruling])).values()] }
      }),
    admit: (query) =>
      Effect.map(unlessOff(source.admit(query)), (verdicts) => ({
        ...verdicts,
        rulings: verdicts.rulings.filter((ruling) => ruling.malware || !stays(query, ruling)),
      })),
  }
}
