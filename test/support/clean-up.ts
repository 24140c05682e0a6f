import { afterAll } from "vitest"
import { removeDataDirectories } from "./database.ts"

// Left to the end of the run, removing them all takes longer than Vitest waits for its last worker.
afterAll(removeDataDirectories)
