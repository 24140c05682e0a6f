import { fetchFacts } from "@glacis/domain/firewall/await-facts"
import { evaluateForDevice, lookForDevice } from "@glacis/domain/firewall/endpoint/agent"
import { evaluatePackages } from "@glacis/domain/firewall/evaluate"
import { lookAtPackages } from "@glacis/domain/firewall/look"
import { admitDownload } from "@glacis/domain/firewall/proxy/admit-download"
import { screenListing } from "@glacis/domain/firewall/proxy/screen-listing"
import { evaluateProject } from "@glacis/domain/firewall/verdicts/evaluate-project"
import { kibibytes, route } from "../api/route.ts"

const evaluation = { bodyLimit: kibibytes(1024), failure: "Evaluation failed" }

/**
 * The routes that `scan`, `check` and `run` normally call. They are kept apart so that those commands need not load
 * every use case.
 */
export const verdictRoutes = {
  evaluate: route("POST", "/api/v1/firewall/evaluate", evaluatePackages, evaluation),
  evaluateForDevice: route("POST", "/api/v1/firewall/agent/evaluate", evaluateForDevice, evaluation),
  evaluateProject: route("POST", "/api/v1/firewall/verdicts", evaluateProject, {
    ...evaluation,
    bodyLimit: kibibytes(32_768),
  }),
  look: route("POST", "/api/v1/firewall/check", lookAtPackages, evaluation),
  lookForDevice: route("POST", "/api/v1/firewall/agent/check", lookForDevice, evaluation),
  fetchFacts: route("POST", "/api/v1/firewall/facts", fetchFacts, { bodyLimit: evaluation.bodyLimit }),
  screen: route("POST", "/api/v1/firewall/proxy/screen", screenListing, { bodyLimit: kibibytes(16_384) }),
  admit: route("POST", "/api/v1/firewall/proxy/admit", admitDownload),
}
