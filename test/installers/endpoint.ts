import { vi } from "vitest"
import { machine } from "./machine.ts"
import { glacisConfig, world } from "./world.ts"

/** `glacis system` on a free port, once it has printed `ready`. */
export const startEndpoint = async (device, ready = /copy is current/, flags = "") => {
  const { child, output, ended } = device.start(`glacis system --port 0 --interval 1 ${flags}`)
  const printed = (pattern) =>
    vi.waitFor(() => pattern.exec(output()) ?? Promise.reject(new Error(`No ${pattern} in: ${output()}`)), 30_000)
  await printed(ready)
  const [, origin, port] = await printed(/listening on (\S+:(\d+))/)
  const stop = () => {
    child.kill()
    return ended
  }
  return { origin, port, printed, stop }
}

export const enrolledDevice = (agentKey, serverUrl) =>
  machine({ home: glacisConfig({ agent_key: agentKey }, serverUrl), variables: world.upstreams })

export const behind = async ({ port }, project) => {
  const laptop = machine({ ...project, home: world.direct, variables: world.upstreams })
  await laptop.succeed(`glacis system install --port ${port}`)
  return laptop
}
