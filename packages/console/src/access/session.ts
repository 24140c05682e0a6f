import { createContext, use } from "react"
import { api, endedSession, learnAddresses } from "../api/client.ts"
import type { OperationName, ReplyOf } from "../api/operations.ts"
import { queryClient, sessionKey } from "../api/queries.ts"

export interface Session {
  /** Absent for a visitor who has not signed in. */
  readonly user?: ReplyOf<"getOwnAccount">
  readonly organization?: ReplyOf<"getOwnOrganization">
  /** Why the gate would refuse a call: null if it would not, undefined if the feature is off or needs a sign-in. */
  readonly refusalOf: (name: OperationName) => string | null | undefined
  readonly can: (name: OperationName) => boolean
}

const listOperations = (): Promise<ReplyOf<"listOperations">> => api("listOperations", {})

/** The server clears an ended session's cookie when it refuses it, so the retry is anonymous. */
const asVisitor = (error: unknown): Promise<ReplyOf<"listOperations">> =>
  endedSession(error) ? listOperations() : Promise.reject(error)

export const loadSession = async (): Promise<Session> => {
  const operations = await listOperations().catch(asVisitor)
  learnAddresses(operations)
  const refusals = new Map(operations.items.map(({ name, refusal }) => [name, refusal]))
  const access: Session = { refusalOf: (name) => refusals.get(name), can: (name) => refusals.get(name) === null }
  if (!operations.signed_in) return access
  const [user, organization] = await Promise.all([api("getOwnAccount", {}), api("getOwnOrganization", {})])
  return { ...access, user, organization }
}

/** Nothing that one account has read may be shown to the next. */
export const restartSession = (): Promise<void> => queryClient.resetQueries()

/** After a sign-in on top of an open page. The page goes on only if the account is the one that had it open. */
export const resumeSession = async (userId: string): Promise<void> => {
  const session = await loadSession()
  if (session.user?.id !== userId) return restartSession()
  queryClient.setQueryData(sessionKey, session)
  await queryClient.invalidateQueries()
}

export const SessionContext = createContext<Session>({ refusalOf: () => undefined, can: () => false })

export const useSession = (): Session => use(SessionContext)
