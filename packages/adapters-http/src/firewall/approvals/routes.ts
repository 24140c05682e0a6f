import { bulkApproveApprovals, bulkRejectApprovals, previewBulkApprovals } from "@glacis/domain/firewall/approvals/bulk"
import { approveApproval, listApprovals, rejectApproval, revokeApproval } from "@glacis/domain/firewall/approvals/queue"
import { route } from "../../api/route.ts"

export const approvalRoutes = [
  route("GET", "/api/v1/firewall/approvals", listApprovals),
  route("POST", "/api/v1/firewall/approvals/bulk-preview", previewBulkApprovals),
  route("POST", "/api/v1/firewall/approvals/bulk-approve", bulkApproveApprovals),
  route("POST", "/api/v1/firewall/approvals/bulk-reject", bulkRejectApprovals),
  route("POST", "/api/v1/firewall/approvals/:id/approve", approveApproval),
  route("POST", "/api/v1/firewall/approvals/:id/reject", rejectApproval),
  route("POST", "/api/v1/firewall/approvals/:id/revoke", revokeApproval),
]
