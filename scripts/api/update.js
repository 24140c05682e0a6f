import { writeFileSync } from "node:fs"
import { root } from "../bundle.js"
import { snapshotFile, snapshotOf } from "./snapshot.js"

writeFileSync(snapshotFile, snapshotOf(root))
