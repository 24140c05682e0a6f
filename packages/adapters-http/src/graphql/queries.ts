import { getLibraryEvidence } from "@glacis/domain/evidence/get-evidence"
import { getCve } from "@glacis/domain/intel/cve/get-cve"
import { listKev } from "@glacis/domain/intel/cve/list-kev"
import { lookUpCves, lookUpCvesInOrder } from "@glacis/domain/intel/cve/look-up-cves"
import { listCvesByProduct, searchCves } from "@glacis/domain/intel/cve/search/search-cves"
import { getYearStats } from "@glacis/domain/intel/cve/search/year-stats"
import type { InputSchema, OutputSchema, UseCase } from "@glacis/domain/kernel/access/use-case"
import { getMalware, getMalwareTimeline } from "@glacis/domain/surfaces/packages/get-malware"
import { getPackageIntel } from "@glacis/domain/surfaces/packages/get-package-intel"
import type { RouteServices } from "../api/routes.ts"

/** A use case as a field of `Query`. Its arguments and its type are made from the use case's schemas. */
export interface Query {
  readonly useCase: UseCase<InputSchema, OutputSchema, RouteServices>
  /** The arguments whose names differ from the input's fields. */
  readonly renamed?: Readonly<Record<string, string>>
  /** What is not found is null, and no error. */
  readonly orNull?: true
}

export const queries: Readonly<Record<string, Query>> = {
  cve: { useCase: getCve, renamed: { cve_id: "id" }, orNull: true },
  cves: { useCase: lookUpCvesInOrder, renamed: { cve_ids: "ids" } },
  cveBatch: { useCase: lookUpCves, renamed: { cve_ids: "ids" } },
  searchCves: { useCase: searchCves },
  cvesByProduct: { useCase: listCvesByProduct },
  kev: { useCase: listKev },
  cveStats: { useCase: getYearStats },
  packageIntel: { useCase: getPackageIntel },
  malware: { useCase: getMalware, orNull: true },
  malwareTimeline: { useCase: getMalwareTimeline },
  libraryEvidence: { useCase: getLibraryEvidence },
}
