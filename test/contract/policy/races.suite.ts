import { describe, expect, it } from "vitest"
import { bodyOf, company, npmEntry } from "./world.ts"

/** Starts 50 calls at once, and counts their statuses. */
const race = async (call) => {
  const counts = {}
  for (const { status } of await Promise.all(Array.from({ length: 50 }, (_, index) => call(index)))) {
    counts[status] = (counts[status] ?? 0) + 1
  }
  return counts
}

const request = { package_name: "a", ecosystem: "npm", scope: "org", reason: "The build needs it" }

describe("50 racing calls", () => {
  it("make one pending exception", async () => {
    const { admin } = await company()
    expect(await race(() => admin.post("exceptions", request))).toEqual({ 200: 1, 409: 49 })
    expect((await bodyOf(admin.get("exceptions"))).total).toBe(1)
  })

  it("decide a request once", async () => {
    const { admin } = await company()
    const { id } = await bodyOf(admin.post("exceptions", request))
    const decide = (index) =>
      admin.post(`exceptions/${id}/${index % 5 === 4 ? "reject" : "approve"}`, { decision_reason: "So" })
    expect(await race(decide)).toEqual({ 200: 1, 409: 49 })
    const { status } = await bodyOf(admin.get(`exceptions/${id}`))
    expect((await bodyOf(admin.get("allowlist"))).total).toBe(status === "approved" ? 1 : 0)
  })

  it("stop at 200 team entries, as an import does", async () => {
    const { admin, team } = await company()
    const entry = (index) => npmEntry(`package-${index}`, null, { scope: "team", scope_ref: team })
    const importMany = (length, from = 0) =>
      bodyOf(admin.post("allowlist/import", { entries: Array.from({ length }, (_, index) => entry(from + index)) }))
    await importMany(195)
    expect(await race((index) => admin.post("allowlist", entry(index)))).toEqual({ 200: 5, 400: 45 })
    const { items, total } = await bodyOf(admin.get("allowlist"))
    expect(total).toBe(200)
    await admin.delete(`allowlist/${items[0].entry_id}`)
    expect(await importMany(3, 200)).toMatchObject({ imported: 1, failed: 2 })
  })
})
