import { beforeAll, describe, expect, it } from "vitest"
import { publishPypi } from "../support/harmless-packages.ts"
import { machine } from "./machine.ts"
import { block, publish, startWorld, world } from "./world.ts"

startWorld()

const scene = {}

beforeAll(async () => {
  // A harmless stand-in, under the name that the test feed reports. Nothing here installs it.
  await publish("npm", "evil", { "1.0.0": {}, "1.0.1": {}, "2.0.0": {} })
  await publish("npm", "plain", { "1.0.0": {} })
  await publish("npm", "hasty", { "1.0.0": { hoursOld: 1 } })
  await publish("npm", "carrier", { "1.0.0": { needs: "evil", at: "~1.0.0" } })
  await publish("npm", "outer", { "1.0.0": { needs: "carrier" } })
  await publish("npm", "sturdy-kit", { "1.0.0": { needs: "plain" } })
  await publish("npm", "eager", { "1.0.0": { needs: "hasty" } })
  await publish("PyPI", "source", { "1.0.0": {} })
  await publishPypi(world.upstream, "unwanted", { "1.0.0": {} })
  await publishPypi(world.upstream, "kit", { "1.0.0": { requires: ['unwanted (>=1) ; extra == "all"'] } })
  await block("PyPI", "unwanted")
  await block("crates.io", "unwanted")
  const laptop = machine({ home: world.direct, variables: world.ci, files: { "app/package.json": "{}" } })
  await laptop.succeed("npm install --prefix app sturdy-kit")
  const lock = laptop.read("app/package-lock.json")
  for (const folder of ["scripted", "tampered"]) laptop.write(`${folder}/package.json`, '{"scripts":{"prepare":"x"}}')
  laptop.write("scripted/package-lock.json", lock)
  laptop.write("tampered/package-lock.json", lock.replace(/sha512-.{4}/, "sha512-AAAA"))
  laptop.write("mono/package.json", '{"workspaces":["packages/*"]}')
  laptop.write("mono/packages/web/package.json", '{"dependencies":{"outer":"1"}}')
  Object.assign(scene, { laptop, calls: 0 })
})

const answerTo = async (call, flags = "") => {
  const file = `call-${scene.calls++}.json`
  scene.laptop.write(file, JSON.stringify(call))
  return JSON.parse(await scene.laptop.succeed(`glacis agent-bridge ${flags} < ${file} 2>/dev/null`))
}

it.concurrent.each([
  ["npm i outer", "deny", /evil@1\.0\.1 \(needed by carrier@1\.0\.0\).* Move to 2\.0\.0\.$/],
  ["cd mono && npm install", "deny", /evil@1\.0\.1/],
  ["cd tampered && npm ci", "deny", /integrity differs/],
  ["poetry add 'kit[all]'", "deny", /unwanted@1\.0\.0 \(needed by kit@1\.0\.0\)/],
  ["cargo add unwanted", "deny", /unwanted: /],
  ["npm i eager", "ask", /hasty@1\.0\.0 .*48 hours/],
  ["pip install source", "ask", /does not tell what source@1\.0\.0 depends on/],
  ["go get a.example/b@v1.0.0", "ask", /what a\.example\/b depends on is not judged.*Go advisories are not synced/s],
  ["npm i sturdy-kit", undefined, /the 2 packages that this should install/],
  ["pip install kit==1.0.0", undefined, /the 1 package/],
  ["cd scripted && npm ci", undefined, /the 2 packages/],
  ["cd app && npm ci", "allow", /the 2 packages that this installs/],
  ["npm i plain@1.0.0", "allow", /the 1 package/],
])("answers %j with %s", async (command, decision, reason) => {
  const { hookSpecificOutput: answer } = await answerTo({ tool_input: { command } })
  expect([answer.permissionDecision, answer.permissionDecisionReason ?? answer.additionalContext]).toEqual([
    decision,
    expect.stringMatching(reason),
  ])
})

it("asks no registry about a name that the command takes from another", async () => {
  const command = "npm i inhouse@1.0.0 --registry https://npm.corp.example"
  expect((await answerTo({ tool_input: { command } })).hookSpecificOutput.permissionDecision).toBe("ask")
  expect(world.upstream.requests.filter(({ path }) => path.includes("inhouse"))).toEqual([])
})

describe.concurrent("a host that would take a question for a yes", () => {
  const command = "npm i hasty"
  const advice = expect.stringMatching(/hasty@1\.0\.0.*glacis run --/s)

  it.each([
    [{ turn_id: "1", tool_input: { command } }, ""],
    [{ tool_input: 7 }, "--host codex"],
  ])("Codex gets a refusal for %j", async (call, flags) => {
    expect((await answerTo(call, flags)).hookSpecificOutput).toMatchObject({ permissionDecision: "deny" })
  })

  it.each([
    { cursor_version: "2.4", cwd: "", tool_input: { command } },
    { workspace_roots: ["."], command },
  ])("Cursor gets a refusal for %j", async (call) =>
    expect(await answerTo(call)).toEqual({ permission: "deny", user_message: advice, agent_message: advice }),
  )

  it("can follow the advice", async () => {
    expect(await answerTo({ turn_id: "1", tool_input: { command: `glacis run -- ${command}` } })).toEqual({})
  })
})
