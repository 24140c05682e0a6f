import { getIntel } from "@glacis/domain/surfaces/unified/get-intel"
import { getVocabularies, listEntities } from "@glacis/domain/surfaces/unified/listings"
import { searchIntel } from "@glacis/domain/surfaces/unified/search-intel"
import { route } from "../../api/route.ts"

export const intelRoutes = [
  route("GET", "/api/v1/intel/entities", listEntities),
  route("GET", "/api/v1/intel/vocabularies", getVocabularies),
  route("GET", "/api/v1/intel/:entity", searchIntel),
  route("GET", "/api/v1/intel/:entity/:entity_id", getIntel, { endsOpen: true }),
]
