import { changePassword, getOwnAccount, getOwnOrganization } from "@glacis/domain/identity/accounts/own-account"
import { getBundleProfile, getTierProfile } from "@glacis/domain/identity/accounts/profile"
import { listOwnKeys, revokeOwnKey } from "@glacis/domain/identity/credentials/keys"
import { login, logout } from "@glacis/domain/identity/credentials/login"
import { mintKey } from "@glacis/domain/identity/credentials/mint-key"
import { route } from "../api/route.ts"
import { adminRoutes } from "./admin-routes.ts"
import { clearSessionCookie, setSessionCookie } from "./session-cookie.ts"

export const accessRoutes = [
  route("POST", "/api/v1/auth/login", login, { finish: setSessionCookie }),
  route("POST", "/api/v1/auth/logout", logout, { finish: clearSessionCookie }),
  route("POST", "/api/v1/auth/password", changePassword),

  route("GET", "/api/v1/user/me", getOwnAccount),
  route("GET", "/api/v1/user/me/organization", getOwnOrganization),
  route("GET", "/api/v1/user/me/tier", getTierProfile),
  route("GET", "/api/v1/user/me/global-intel-tier", getBundleProfile),
  route("POST", "/api/v1/user/me/api-keys", mintKey, { status: 201 }),
  route("GET", "/api/v1/user/me/api-keys", listOwnKeys),
  route("DELETE", "/api/v1/user/me/api-keys/:id", revokeOwnKey),
  ...adminRoutes,
]
