import type { PackageRef } from "@glacis/domain/packages/ecosystem"
import type { Action } from "@glacis/domain/policy/action"
import { Text } from "@mantine/core"
import { Hourglass } from "lucide-react"
import { createContext, type ReactNode, use, useState } from "react"
import { useName } from "../../access/names.tsx"
import { useSession } from "../../access/session.ts"
import { api } from "../../api/client.ts"
import type { InputOf } from "../../api/operations.ts"
import { useApi } from "../../api/queries.ts"
import { Tag } from "../../design/badges.tsx"
import { Dialog } from "../../design/forms/dialog.tsx"
import { Choice, FieldRow, NoteField, type Options } from "../../design/forms/fields.tsx"
import { Form } from "../../design/forms/form.tsx"
import { Notice } from "../../design/states.tsx"
import { ExpiryField } from "../allowlist/expiry-field.tsx"

interface Props {
  readonly release: PackageRef
  readonly action: Action
  readonly malicious: boolean
  /** A floor decides, and no exception outranks one. */
  readonly floor: boolean
}

/** The user whose verdicts a stored report holds. */
export const ScannedBy = createContext<string | undefined>(undefined)

/** Who was refused, if not the reader: often a build's account, which an exception for the reader would not unblock. */
const useOtherScanner = (): string | undefined => {
  const [scanner, { user }] = [use(ScannedBy), useSession()]
  return scanner === user?.id ? undefined : scanner
}

/** Whom an exception can be for: `scanner`, `user`, `org`, or the id of one of the requester's teams. */
const useAudiences = (scanner: string | undefined): Options<string> => {
  const name = useName(scanner).data
  const ofScan: Options<string> = scanner === undefined ? [] : [["scanner", name ?? "Whoever ran this scan"]]
  const ids = useSession().user?.teams.map(({ team_id }) => team_id) ?? []
  const teams = useApi("lookUpNames", { ids: ids.slice(0, 100) }, { enabled: ids.length > 0 }).data?.items ?? []
  return [...ofScan, ["user", "Me"], ...teams.map(({ id, name }) => [id, `Team ${name}`] as const), ["org", "Everyone"]]
}

const scopeOf = (
  audience: string,
  scanner: string | undefined,
): Pick<InputOf<"requestException">, "scope" | "scope_ref" | "on_behalf_of"> => {
  if (audience === "scanner" && scanner !== undefined) return { on_behalf_of: scanner }
  return audience === "user" || audience === "org" ? { scope: audience } : { scope: "team", scope_ref: audience }
}

const RequestForm = ({ release: { ecosystem, name, version }, malicious }: Props): ReactNode => {
  const [reason, setReason] = useState("")
  const scanner = useOtherScanner()
  const [audience, setAudience] = useState(scanner === undefined ? "user" : "scanner")
  const [days, setDays] = useState<number>()
  const subject = { ecosystem, package_name: name, package_version: version }
  return (
    <Form
      submit="Send the request"
      run={() =>
        api("requestException", { ...subject, ...scopeOf(audience, scanner), reason, requested_expiry_days: days })
      }
    >
      <Text size="sm">
        An admin decides whether to allow <b>{`${name}@${version}`}</b>. Other versions stay as they are.
      </Text>
      {malicious && (
        <Notice tone="danger" title="This release is malware">
          Installing it may run an attacker's code. The admin has to acknowledge that.
        </Notice>
      )}
      <NoteField
        label="Reason"
        description="Why it is needed, and why the risk is acceptable."
        required
        value={reason}
        onChange={setReason}
      />
      <FieldRow>
        <Choice label="For" options={useAudiences(scanner)} value={audience} onChange={setAudience} />
        <ExpiryField usual="90 days" value={days} onChange={setDays} />
      </FieldRow>
    </Form>
  )
}

const Ask = (props: Props): ReactNode => {
  const [{ user }, scanner] = [useSession(), useOtherScanner()]
  // Every row of a table shares this one query.
  const pending = useApi("listExceptions", { status: "pending", user_id: user?.id, limit: 200 }, { staleTime: 5000 })
  const { ecosystem, name, version } = props.release
  const asked = pending.data?.items.some(
    (one) =>
      one.user_id === user?.id &&
      (one.scope === "org" || one.scope === "team" || one.scope_ref === (scanner ?? user.id)) &&
      one.ecosystem === ecosystem &&
      one.package_name === name &&
      one.package_version === version,
  )
  return asked ? (
    <Tag tone="info" icon={Hourglass}>
      Exception requested
    </Tag>
  ) : (
    <Dialog title="Ask for an exception" button="Ask for an exception">
      <RequestForm {...props} />
    </Dialog>
  )
}

/** Offered where the policy stops a release. A request without a version would ask for all of them. */
export const AskException = (props: Props): ReactNode =>
  useSession().can("requestException") &&
  props.release.version !== "" &&
  !props.floor &&
  (props.action === "block" || props.action === "require_approval") && <Ask {...props} />
