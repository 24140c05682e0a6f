import { againstBare } from "../against-bare.js"
import { evaluateRequest, realPackages } from "../evaluate-request.js"
import { largeDatabase } from "../large-database.js"
import { manyEntries, manyRules } from "../large-policy.js"
import { copyOf, describeTimes, serve, timeEach } from "../support.js"

export default async (report) => {
  const server = await serve(copyOf(await largeDatabase(1)))
  const packages = realPackages(500)
  const request = await evaluateRequest(server, packages)
  const { results } = await (await fetch(request.url, request)).json()
  if (results.some(({ gaps }) => gaps.length > 0)) throw new Error("The packages were not checked in full")
  report("500 packages, 16 connections", await againstBare(request))

  const singly = [...packages, ...packages].map((one) => ({ ...request, body: JSON.stringify({ packages: [one] }) }))
  report("one package, 1,000 calls", describeTimes(await timeEach(singly), 0.99))

  const headers = { "x-api-key": await server.mintKey("api_unlimited") }
  report(
    "a cached CVE, 16 connections",
    await againstBare({ url: `${server.url}/api/v1/cves/CVE-2021-44228`, headers }),
  )

  const post = (path, body) => server.post(`/api/v1/firewall/${path}`, body, server.session)
  for (const rule of manyRules) await post("rules", rule)
  const me = await fetch(`${server.url}/api/v1/user/me`, { headers: { authorization: `Bearer ${server.session}` } })
  const { org_id } = await me.json()
  const users = []
  while (users.length < 50) {
    const account = { email: `user-${users.length}@bench.example`, password: "only for benchmarks", org_id }
    users.push((await server.post("/api/v1/admin/users", account, server.session)).id)
  }
  const entries = manyEntries(packages, users)
  while (entries.length > 0) {
    const { imported, errors } = await post("allowlist/import", { entries: entries.splice(0, 1000) })
    if (imported < 1000) throw new Error(`Only ${imported} of 1,000 entries were imported: ${errors[0]?.reason}`)
  }
  report("500 packages, with 100 rules and 5,000 entries", await againstBare(request))
  await server.stop()
}
