import { createServiceAccount, createUser } from "@glacis/domain/identity/accounts/create-user"
import { getUser, listServiceAccounts, listUsers, removeUser, updateUser } from "@glacis/domain/identity/accounts/users"
import { listAdminLog } from "@glacis/domain/identity/admin-log"
import { listKeys, resetKeyIssuance, revokeKey } from "@glacis/domain/identity/credentials/keys"
import { listMintableScopes, mintKeyFor } from "@glacis/domain/identity/credentials/mint-key"
import { listFlags, resetFlag, setFlag } from "@glacis/domain/identity/manage-flags"
import {
  grantOrganizationBundle,
  grantTeamBundle,
  grantUserBundle,
  withdrawOrganizationBundle,
  withdrawTeamBundle,
  withdrawUserBundle,
} from "@glacis/domain/identity/organizations/grant-bundle"
import {
  createOrganization,
  getOrganization,
  listOrganizations,
  removeOrganization,
  updateOrganization,
} from "@glacis/domain/identity/organizations/organizations"
import { createTeam, getTeam, listTeams, removeTeam, renameTeam } from "@glacis/domain/identity/organizations/teams"
import { route } from "../api/route.ts"

const created = { status: 201 }

export const adminRoutes = [
  route("POST", "/api/v1/admin/organizations", createOrganization, created),
  route("GET", "/api/v1/admin/organizations", listOrganizations),
  route("GET", "/api/v1/admin/organizations/:id", getOrganization),
  route("PUT", "/api/v1/admin/organizations/:id", updateOrganization),
  route("DELETE", "/api/v1/admin/organizations/:id", removeOrganization),
  route("PUT", "/api/v1/admin/organizations/:id/global-intel", grantOrganizationBundle),
  route("DELETE", "/api/v1/admin/organizations/:id/global-intel", withdrawOrganizationBundle),

  route("POST", "/api/v1/admin/organizations/:id/teams", createTeam, created),
  route("GET", "/api/v1/admin/organizations/:id/teams", listTeams),
  route("GET", "/api/v1/admin/teams/:id", getTeam),
  route("PUT", "/api/v1/admin/teams/:id", renameTeam),
  route("DELETE", "/api/v1/admin/teams/:id", removeTeam),
  route("PUT", "/api/v1/admin/teams/:id/global-intel", grantTeamBundle),
  route("DELETE", "/api/v1/admin/teams/:id/global-intel", withdrawTeamBundle),

  route("POST", "/api/v1/admin/users", createUser, created),
  route("GET", "/api/v1/admin/users", listUsers),
  route("GET", "/api/v1/admin/users/:id", getUser),
  route("PUT", "/api/v1/admin/users/:id", updateUser),
  route("DELETE", "/api/v1/admin/users/:id", removeUser),
  route("PUT", "/api/v1/admin/users/:id/global-intel", grantUserBundle),
  route("DELETE", "/api/v1/admin/users/:id/global-intel", withdrawUserBundle),
  route("POST", "/api/v1/admin/users/:id/reset-key-issuance", resetKeyIssuance),

  route("POST", "/api/v1/admin/service-accounts", createServiceAccount, created),
  route("GET", "/api/v1/admin/service-accounts", listServiceAccounts),
  route("GET", "/api/v1/admin/service-accounts/:id/key-scopes", listMintableScopes),
  route("POST", "/api/v1/admin/service-accounts/:id/api-keys", mintKeyFor, created),
  route("GET", "/api/v1/admin/api-keys", listKeys),
  route("DELETE", "/api/v1/admin/api-keys/:id", revokeKey),

  route("GET", "/api/v1/admin/flags", listFlags),
  route("PUT", "/api/v1/admin/flags/:name", setFlag),
  route("DELETE", "/api/v1/admin/flags/:name", resetFlag),
  route("GET", "/api/v1/admin/audit-log", listAdminLog),
]
