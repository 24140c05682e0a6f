import { Lock, PowerOff } from "lucide-react"
import type { ReactNode } from "react"
import type { OperationName } from "../api/operations.ts"
import { withRoleWords } from "../api/problem.ts"
import { Page } from "../design/page.tsx"
import { Empty } from "../design/states.tsx"
import { useSession } from "./session.ts"
import { SignIn } from "./sign-in.tsx"

interface Props {
  readonly needs: OperationName
  readonly title: string
  readonly children: ReactNode
}

/** Shows a page to those whom the gate would let through, and tells the others what they lack. */
export const Guard = ({ needs, title, children }: Props): ReactNode => {
  const { user, refusalOf } = useSession()
  const refusal = refusalOf(needs)
  if (refusal === null) return children
  if (user === undefined) return <SignIn />
  return (
    <Page title={title}>
      {refusal === undefined ? (
        <Empty icon={PowerOff} title="This feature is switched off">
          A global admin can turn its flag on.
        </Empty>
      ) : (
        <Empty icon={Lock} title={withRoleWords(refusal)}>
          Ask an admin of your organisation.
        </Empty>
      )}
    </Page>
  )
}
