import { machine, settingsFor } from "./machine.ts"
import { scenarios } from "./scenarios.ts"
import { startWorld, world } from "./world.ts"

startWorld()

scenarios({
  hasStaleListingsIn: ["pnpm10", "pnpm12", "yarn4"],
  leavesAddressesTo: ["npm", "yarn1", "uv"],
  machine: (project) => {
    const { app, ciKey } = world
    const home = settingsFor({ npm: `${app.url}/registry/npm/`, pypi: `${app.url}/registry/pypi/simple`, key: ciKey })
    home[".npmrc"] += "replace-registry-host=127.0.0.1\n"
    return machine({ ...project, home })
  },
})
