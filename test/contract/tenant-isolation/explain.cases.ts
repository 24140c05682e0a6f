import { expect } from "vitest"

/** The other files' rows serve. */
export const seed = () => ({})

const kinds = ["user", "team", "device", "organization"]

const idsOf = ({ admin, team, device, org }) => [admin.id, team, device.device_id, org.id]

const lookAtTheirs = ({ mark }, as) => ({
  status: 200,
  as,
  body: { packages: [{ ecosystem: "npm", name: `held-${mark}`, version: "1.0.0" }] },
  check: ({ results }) => expect(results[0].action).toBe("allow"),
})

export const cases = {
  "POST /check": ({ theirs }) => [lookAtTheirs(theirs)],
  "POST /verdicts": ({ ours, theirs }) =>
    [undefined, ours.device.api_key].map((as) => ({
      ...lookAtTheirs(theirs, as),
      check: ({ verdicts }) => expect(verdicts.map(({ action }) => action)).toEqual(["allow"]),
    })),
  "POST /agent/check": ({ ours, theirs }) => [lookAtTheirs(theirs, ours.device.api_key)],
  "GET /explain": ({ theirs }) => {
    const release = { ecosystem: "npm", name: `listed-${theirs.mark}`, version: "1.0.0" }
    return [
      { status: 200, query: release, check: ({ action }) => expect(action).toBe("allow") },
      { status: 404, query: { ...release, user_id: theirs.admin.id } },
      { status: 404, query: { ...release, device_id: theirs.device.device_id } },
      { status: 403, query: { ...release, org_id: theirs.org.id } },
    ]
  },
  "GET /names": ({ ours, theirs }) => [
    {
      status: 200,
      query: [...idsOf(ours), ...idsOf(theirs)].map((id) => ["ids", id]),
      check: ({ items }) => expect(items.map(({ id }) => id).sort()).toEqual(idsOf(ours).sort()),
    },
  ],
  "GET /directory": ({ theirs }) =>
    kinds.flatMap((kind) => [
      { status: 200, query: { kind }, check: ({ items }) => expect(items).not.toEqual([]) },
      { status: 403, query: { kind, org_id: theirs.org.id } },
    ]),
}
