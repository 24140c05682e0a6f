// The command is a small launcher, and one file of chunks that the launcher reads as they are needed.
import { pathToFileURL } from "node:url"
import { bundle } from "../bundle.js"
import { chunkOf, isPure } from "./chunks.js"
import { rewriteChunk } from "./rewrite-chunk.js"

const rewritePureChunks = () => ({
  name: "rewrite-pure-chunks",
  renderChunk: (code, { moduleIds }) => (moduleIds.every(isPure) ? rewriteChunk(code) : null),
})

/** The layout is described in packages/cli/src/launcher/chunk-file.ts. */
const inOneFile = () => ({
  name: "in-one-file",
  generateBundle: {
    order: "post",
    handler(_options, output) {
      const chunks = Object.values(output).filter(({ type }) => type === "chunk")
      const lengths = chunks.map(({ fileName, code }) => [fileName, Buffer.byteLength(code)])
      const source = [JSON.stringify(lengths), "\n", ...chunks.map(({ code }) => code)].join("")
      for (const { fileName } of chunks) delete output[fileName]
      this.emitFile({ type: "asset", fileName: "glacis.chunks", source })
    },
  },
})

/** V8 loads one long text far sooner than the 30,000 short ones of these lists. */
const listsAsText = () => ({
  name: "lists-as-text",
  load: {
    filter: { id: /npm-high-impact[\\/]lib[\\/]top/ },
    handler: async (id) =>
      Object.entries(await import(pathToFileURL(id)))
        .map(([name, list]) => `export const ${name} = /* @__PURE__ */ ${JSON.stringify(list.join("\n"))}.split("\\n")`)
        .join("\n"),
  },
})

const noImportForEffect = () => ({
  name: "no-import-for-effect",
  transform: {
    filter: { id: /\.ts$/, code: /^import "(\.|@glacis\/)/m },
    handler(_code, id) {
      this.error(`${id} imports a module of Glacis for its effect, which the command would drop. Call a function.`)
    },
  },
})

/** Names are kept, so that a stack trace in a user's report can be read. ASCII takes half the memory. */
const minify = { mangle: { toplevel: false }, codegen: { asciiOnly: true } }

// A chunk's name is its path from one root, with `:` for `/`, so that every import of it is spelt the same.
const chunkFileNames = ({ name }) => name.replaceAll("/", ":")

export const buildCommand = async (plugins) => {
  await bundle({
    input: { main: "packages/cli/src/main.ts" },
    plugins: [noImportForEffect(), listsAsText(), rewritePureChunks(), ...plugins, inOneFile()],
    define: { "import.meta.url": "launcherUrl", "import.meta": "{}" },
    treeshake: { moduleSideEffects: (id) => (isPure(id) ? false : undefined) },
    preserveEntrySignatures: false,
    checks: { pluginTimings: false, ineffectiveDynamicImport: false },
    output: {
      format: "cjs",
      strict: true,
      comments: false,
      dynamicImportInCjs: false,
      entryFileNames: chunkFileNames,
      chunkFileNames,
      sanitizeFileName: false,
      codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: chunkOf }] },
      minify,
    },
  })
  await bundle({
    input: { glacis: "packages/cli/src/launcher/launch.ts" },
    plugins,
    output: { format: "cjs", strict: true, comments: false, postBanner: "#!/usr/bin/env node" },
  })
}
