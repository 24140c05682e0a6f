import {
  approveSeatRequest,
  listOwnSeatRequests,
  listSeatRequests,
  rejectSeatRequest,
  requestSeats,
} from "@glacis/domain/firewall/seats/requests"
import { changeLicense, getLicense } from "@glacis/domain/firewall/seats/seat-terms"
import { route } from "../../api/route.ts"

export const seatRoutes = [
  route("GET", "/api/v1/firewall/license", getLicense),
  route("POST", "/api/v1/firewall/license/seat-request", requestSeats),
  route("GET", "/api/v1/firewall/license/seat-requests", listOwnSeatRequests),
  route("PUT", "/api/v1/admin/organizations/:id/firewall-license", changeLicense),
  route("GET", "/api/v1/admin/seat-requests", listSeatRequests),
  route("POST", "/api/v1/admin/seat-requests/:id/approve", approveSeatRequest),
  route("POST", "/api/v1/admin/seat-requests/:id/reject", rejectSeatRequest),
]
