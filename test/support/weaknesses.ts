import { invoke } from "@glacis/domain/kernel/access/gate"
import { Effect } from "effect"
import { nvdPage, nvdRecord, zipOf } from "./records.ts"

/** Made-up catalogues, in the upstreams' formats. */

const members = (ids) => ids.map((id) => `<Has_Member CWE_ID="${id}"/>`).join("")
const weakness = (id, name, inside = "") =>
  `<Weakness ID="${id}" Name="${name}" Abstraction="Base" Status="Stable">
     <Description>About <xhtml:b>${name}</xhtml:b> &amp; more</Description>${inside}</Weakness>`
const impact = (words) =>
  `<Common_Consequences><Consequence><Impact>${words}</Impact></Consequence></Common_Consequences>`
const alias = (term) => `<Alternate_Terms><Alternate_Term><Term>${term}</Term></Alternate_Term></Alternate_Terms>`
const childOf = (id) =>
  `<Related_Weaknesses><Related_Weakness Nature="ChildOf" CWE_ID="${id}" View_ID="1000" Ordinal="Primary"/></Related_Weaknesses>`

export const cweXml = (version = "4.15", date = "2024-07-16") =>
  `<Weakness_Catalog Version="${version}" Date="${date}" xmlns:xhtml="http://www.w3.org/1999/xhtml"><Weaknesses>
        ${weakness(79, "XSS", `${impact("Read Application Data")}<Likelihood_Of_Exploit>High</Likelihood_Of_Exploit>`)}
        ${weakness(89, "SQL injection", impact("Execute Unauthorized Code or Commands"))}
        ${weakness(9089, "A kind of SQL injection", childOf(89) + alias("Sneaky query"))}
      </Weaknesses><Categories>
        <Category ID="1347" Name="OWASP Top Ten 2021 Category A03:2021 - Injection">
          <Relationships>${members([79, 89])}</Relationships></Category>
      </Categories><Views>
        <View ID="1344" Name="Weaknesses in OWASP Top Ten (2021)"><Members>${members([1347])}</Members></View>
        <View ID="1425" Name="Weaknesses in the 2023 CWE Top 25"><Members>${members([89, 79])}</Members></View>
      </Views></Weakness_Catalog>`

export const cweZip = (version = "4.15", date = undefined) => zipOf([[`cwec_v${version}.xml`, cweXml(version, date)]])

const reference = (source_name, external_id) => ({ source_name, external_id })
const technique = (id, name, rest = {}) => ({
  type: "attack-pattern",
  id: `attack-pattern--${id}`,
  name,
  modified: "2025-01-01T00:00:00Z",
  external_references: [reference("mitre-attack", id)],
  kill_chain_phases: [{ phase_name: "initial-access" }],
  ...rest,
})

export const attackBundle = JSON.stringify({
  objects: [
    { type: "x-mitre-collection", id: "x-mitre-collection--1", x_mitre_version: "18.1" },
    technique("T1190", "Exploit Public-Facing Application"),
    technique("T1059", "Command and Scripting Interpreter"),
    technique("T1059.007", "JavaScript"),
    technique("T1064", "Scripting", { revoked: true }),
    {
      type: "relationship",
      id: "relationship--1",
      relationship_type: "revoked-by",
      source_ref: "attack-pattern--T1064",
      target_ref: "attack-pattern--T1059.007",
    },
  ],
})

export const capecBundle = JSON.stringify({
  objects: [
    technique("CAPEC-63", "XSS", {
      external_references: [reference("capec", "CAPEC-63"), reference("cwe", "CWE-79"), reference("ATTACK", "T1064")],
    }),
  ],
})

export const cveWith = (id, cwes, value = `The flaw ${id}`, rest = {}) =>
  nvdRecord(id, {
    descriptions: [{ lang: "en", value }],
    weaknesses: [{ type: "Primary", description: cwes.map((cwe) => ({ lang: "en", value: cwe })) }],
    ...rest,
  })

export const scriptFlaw = "Cross-site scripting lets attackers inject web script into the browser of a victim"
export const queryFlaw = "SQL injection lets unauthenticated users run database queries on the public server"
const numbers = Array.from({ length: 10 }, (_, n) => n)

/** Enough to train a model on. */
export const mappedCves = [
  ...numbers.map((n) => cveWith(`CVE-2020-100${n}`, ["CWE-79"], `${scriptFlaw} ${n}`)),
  ...numbers.map((n) => cveWith(`CVE-2020-200${n}`, ["CWE-89"], `${queryFlaw} ${n}`)),
]

export const csvMappings = `CVE ID,Primary Impact\n${numbers.map((n) => `CVE-2020-100${n},T1064`).join("\n")}`

export const kevMappings = JSON.stringify({
  metadata: { technology_domain: "enterprise", last_update: "08/28/2025" },
  mapping_objects: numbers.map((n) => ({ capability_id: `CVE-2020-200${n}`, attack_object_id: "T1190" })),
})

/** With the catalogues, these give CVEs their techniques. */
export const techniqueFeeds = {
  "nvd/mapped.json": nvdPage(mappedCves),
  "attack/mappings.csv": csvMappings,
  "attack/kev-mappings.json": kevMappings,
}

/** Calls a use case as the internal plane does. */
export const internally = (app, useCase, input = {}) =>
  app.run(
    invoke(useCase, {
      identify: Effect.succeed({ kind: "operator", audience: "internal", address: "local" }),
      input: Effect.succeed(input),
    }),
  )

/** Runs a check while one flag is off. */
export const withoutFlag = async (app, flag, check) => {
  const set = (enabled) => app.succeed("PUT", `/api/v1/admin/flags/${flag}`, { as: app.admin, body: { enabled } })
  await set(false)
  await check().finally(() => set(true))
}
