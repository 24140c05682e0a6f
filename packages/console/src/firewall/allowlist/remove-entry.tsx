import { Trash2 } from "lucide-react"
import type { ReactNode } from "react"
import { useHoldsRole } from "../../access/tenant.tsx"
import { api } from "../../api/client.ts"
import type { ItemOf } from "../../api/operations.ts"
import { Confirm } from "../../design/forms/form.tsx"

/**
 * An entry that a decision granted is removed by revoking that decision. Every tier may do that, and the request then
 * shows it.
 */
export const RemoveEntry = ({ entry }: { readonly entry: ItemOf<"listAllowlistEntries"> }): ReactNode => {
  const { entry_id, package_name, verdict, overridable, origin, matches_nothing } = entry
  const guarded = !overridable && !matches_nothing
  const locked = !useHoldsRole("global_admin") && guarded
  const verb = origin ? "Revoke" : "Delete"
  return (
    <Confirm
      title={locked ? "Only a global admin deletes a floor" : `${verb} the ${verdict} of ${package_name}`}
      icon={Trash2}
      disabled={locked}
      submit={guarded ? "Delete the floor" : verb}
      run={() =>
        origin
          ? api(origin.kind === "exception" ? "revokeException" : "revokeApproval", { id: origin.id })
          : api("deleteAllowlistEntry", { entry_id, force: guarded })
      }
    >
      {guarded && "This is a floor, which was meant to stay. "}
      {matches_nothing
        ? "It matches nothing, so no verdict will change."
        : `The other entries and the rules will decide about ${package_name}.`}
    </Confirm>
  )
}
