import { expect, it } from "vitest"
import { inCpeSpelling, productWord } from "./cpe.ts"

it.each([
  ["Oracle Corporation", "Oracle WebLogic Server", "oracle weblogic_server"],
  ["Apache Software Foundation", "Apache Struts", "apache struts"],
  ["Tenable, Inc.", "Security Center", "tenable security_center"],
  ["Dell", "Dell Command Update (DCU)", "dell command_update"],
  ["Red Hat", "Red Hat OpenShift", "redhat openshift"],
  ["Linux", "Linux", "linux linux_kernel"],
  ["OpenSSL", "OpenSSL", "openssl openssl"],
  ["Microsoft", "Microsoft 365 Apps", "microsoft microsoft_365_apps"],
  ["Cisco", "IOS", "cisco ios"],
])("spells %s's %s as CPE does", (vendor, product, expected) => {
  const spelt = inCpeSpelling({ vendor: productWord(vendor), product: productWord(product) })
  expect(`${spelt.vendor} ${spelt.product}`).toBe(expected)
})
