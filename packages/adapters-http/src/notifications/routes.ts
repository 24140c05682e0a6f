import {
  getSigningSecret,
  listDeliveries,
  rotateSigningSecret,
  sendTestAlert,
} from "@glacis/domain/notifications/administration"
import { route } from "../api/route.ts"

export const notificationRoutes = [
  route("GET", "/api/v1/firewall/notifications", listDeliveries),
  route("POST", "/api/v1/firewall/notifications/test", sendTestAlert),
  route("GET", "/api/v1/firewall/notifications/secret", getSigningSecret),
  route("POST", "/api/v1/firewall/notifications/secret/rotate", rotateSigningSecret),
]
