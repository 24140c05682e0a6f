import * as NodeTerminal from "@effect/platform-node/NodeTerminal"
import { FileSystem, Layer, Path, Sink, Stdio } from "effect"
import { ChildProcessSpawner } from "effect/process"

const unused = () => Sink.die("Commands write through terminal/output.ts")

/**
 * The flag parser asks for a whole platform, but with Glacis's kinds of flag it only ever prompts. Node's file system,
 * streams and child processes, as Effect wraps them, would add a tenth to every start.
 */
export const parserServices = Layer.mergeAll(
  NodeTerminal.layer,
  Path.layer,
  FileSystem.layerNoop({}),
  Layer.mock(Stdio.Stdio, { [Stdio.TypeId]: Stdio.TypeId, stdout: unused, stderr: unused }),
  Layer.mock(ChildProcessSpawner.ChildProcessSpawner, {}),
)
