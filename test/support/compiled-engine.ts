import { readFileSync } from "node:fs"
import { setFlagsFromString } from "node:v8"

// While one copy of a WebAssembly module lives, V8 gives its machine code to every thread that loads the same bytes.
// So each database after a worker's first starts with the engine compiled. The flags are those of `engine-worker`.
setFlagsFromString("--wasm-tiering-budget=100000000 --wasm-lazy-validation")
globalThis.compiledEngine ??= await WebAssembly.compile(readFileSync("dist/pglite/pglite.wasm"))
