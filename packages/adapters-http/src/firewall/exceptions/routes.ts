import { bulkApprove, bulkReject } from "@glacis/domain/firewall/exceptions/bulk"
import { bulkPreview } from "@glacis/domain/firewall/exceptions/bulk-preview"
import { approveException, rejectException, revokeException } from "@glacis/domain/firewall/exceptions/decide-exception"
import { getException, listExceptions } from "@glacis/domain/firewall/exceptions/read-exceptions"
import { requestException } from "@glacis/domain/firewall/exceptions/request-exception"
import { route } from "../../api/route.ts"

const exceptions = "/api/v1/firewall/exceptions"

export const exceptionRoutes = [
  route("POST", exceptions, requestException),
  route("GET", exceptions, listExceptions),
  route("POST", `${exceptions}/bulk-preview`, bulkPreview),
  route("POST", `${exceptions}/bulk-approve`, bulkApprove),
  route("POST", `${exceptions}/bulk-reject`, bulkReject),
  route("GET", `${exceptions}/:id`, getException),
  route("POST", `${exceptions}/:id/approve`, approveException),
  route("POST", `${exceptions}/:id/reject`, rejectException),
  route("POST", `${exceptions}/:id/revoke`, revokeException),
]
