import { describe, expect, it } from "vitest"
import { machine } from "./machine.ts"
import { managers } from "./managers.ts"
import { block, glacisConfig, publish, world } from "./world.ts"

/** Past the day that some tools wait by themselves, and short of the starter rule's two. */
const young = { hoursOld: 30 }

const squeezed = (output) => output.replace(/[\s│]+/g, " ")

/** Types the command that a refusal printed, as a developer who is signed in, and approves the request. */
const grantException = async (output) => {
  const [command] = /glacis exception request \S+ --reason '[^']+'( --(for|scope) [\w-]+)?/.exec(squeezed(output))
  const session = { token: world.developer.session, expires_at: "2999-01-01T00:00:00Z" }
  const requested = await machine({ home: glacisConfig({ session }) }).succeed(`${command} --json`)
  await world.manage(`POST exceptions/${JSON.parse(requested).id}/approve`, {})
}

const scenariosOf = (way, manager) => {
  const { id, ecosystem, add, frozen, lockfile, links } = manager
  const roles = ["banned", "carrier", "ranged", "fresh", "pinned", "partial", "exacting"]
  const names = roles.map((role) => `${role}-${id}`)
  const [banned, carrier, ranged, fresh, pinned, partial, exacting] = names
  const project = { files: manager.files(names), links }
  const guarded = (line) => `${way.prefix ?? ""} ${line}`
  const lock = (laptop) => manager.lock && laptop.succeed(manager.lock)
  const colleagueOf = (laptop) => {
    const files = Object.fromEntries([lockfile, ...Object.keys(project.files)].map((name) => [name, laptop.read(name)]))
    return { files, links }
  }

  const expectRefusal = async (laptop, line, reason) => {
    const { code, output } = await laptop.run(guarded(line))
    expect([code > 0, squeezed(output), laptop.ran()]).toEqual([true, expect.stringMatching(reason), []])
    return output
  }
  const blocked = (name) => new RegExp(`${name}(@|.* Also )1\\.0\\.0: [^.]*block`, "i")
  const unlessMute = (complaint, reason) => (!way.prefix && complaint) || reason

  it("never runs a blocked package's script, by name or as a dependency, and says why", async () => {
    await publish(ecosystem, banned, { "1.0.0": {} })
    await publish(ecosystem, carrier, { "1.0.0": { needs: banned } })
    await block(ecosystem, banned)
    const laptop = await way.machine(project)
    await expectRefusal(laptop, `${add} ${banned}`, blocked(banned))
    await expectRefusal(laptop, `${add} ${carrier}`, blocked(banned))
  })

  it("never runs the script of one blocked version among others, by name or as a dependency, and says why", async () => {
    await publish(ecosystem, partial, { "0.9.0": {}, "1.0.0": {}, "1.1.0": young })
    await publish(ecosystem, exacting, { "1.0.0": { needs: partial, at: "1.0.0" } })
    await block(ecosystem, partial, "1.0.0")
    const [laptop, reason] = [await way.machine(project), unlessMute(manager.callsMissing, blocked(partial))]
    await expectRefusal(laptop, `${add} ${manager.exactly(partial, "1.0.0")}`, reason)
    await expectRefusal(laptop, `${add} ${exacting}`, reason)
  })

  it("never runs the script of a blocked version that a lockfile pins, and says why", async () => {
    await publish(ecosystem, pinned, { "0.9.0": {}, "1.0.0": {} })
    // A proxy alone hears nothing of a warm cache, or of an address that leads elsewhere.
    const isDirect = !way.judgesLockfiles && !manager.followsLockfile
    const author = isDirect ? machine({ ...project, home: world.direct }) : await way.machine(project)
    await author.succeed(`${add} ${pinned}`)
    await lock(author)
    expect(author.ran()).toEqual([`${pinned}@1.0.0`])
    await block(ecosystem, pinned, "1.0.0")
    const laptop = await (way.judgesLockfiles ? author.again : way.machine)(colleagueOf(author))
    await expectRefusal(laptop, frozen, unlessMute(manager.callsLockedMissing, blocked(pinned)))
  })

  it("falls back past a blocked and a young release, to a lockfile that installs without Glacis, and heeds a later block", async () => {
    await publish(ecosystem, ranged, { "1.0.0": {}, "1.1.0": {}, "1.2.0": young })
    await block(ecosystem, ranged, "1.1.0")
    const laptop = await way.machine(project)
    await laptop.succeed(guarded(`${add} ${ranged}`))
    expect(laptop.ran()).toEqual([`${ranged}@1.0.0`])
    await lock(laptop)

    if (laptop.read(lockfile).includes("/registry/")) {
      expect(way.leavesAddressesTo).toContain(id)
      const doctor = machine({ ...colleagueOf(laptop), home: world.direct, variables: world.ci })
      expect(await doctor.succeed("glacis doctor")).toMatch(`${lockfile} holds`)
      await doctor.succeed("glacis doctor --fix")
      laptop.write(lockfile, doctor.read(lockfile))
    }
    const colleague = machine({ ...colleagueOf(laptop), home: world.direct })
    for (const name of [lockfile, ...Object.keys(project.files)])
      expect(colleague.read(name)).not.toMatch(/registry\/|svc_/)
    await colleague.succeed(frozen)
    expect(colleague.ran()).toEqual([`${ranged}@1.0.0`])

    if (way.hasStaleListingsIn?.includes(id)) return
    await block(ecosystem, ranged, "1.0.0")
    await expectRefusal(laptop.again(project), `${add} ${manager.exactly(ranged, "1.0.0")}`, /glacis exception request/)
  })

  it("installs a held release by the same command once the exception is approved", async () => {
    await publish(ecosystem, fresh, { "1.0.0": young })
    const laptop = await way.machine(project)
    const command = `${add} ${manager.exactly(fresh, "1.0.0")}`
    await grantException(await expectRefusal(laptop, command, /48 hours old.* It passes at 2/))
    await laptop.succeed(guarded(command))
    expect(laptop.ran()).toEqual([`${fresh}@1.0.0`])
  })
}

/** What must hold for every tool. `way.machine` gives a user who is behind Glacis, if commands start with `way.prefix`. */
export const scenarios = (way) =>
  describe.each(managers.filter(({ hidesReasons }) => way.prefix || !hidesReasons))("$id", (manager) =>
    scenariosOf(way, manager),
  )
