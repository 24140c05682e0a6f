import { readFile } from "node:fs/promises"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { build } from "esbuild"

export const root = fileURLToPath(new URL("..", import.meta.url))
export const dist = join(root, "dist")

/** esbuild keeps every member of a re-exported namespace, so `effect`'s index is replaced by its modules. */
const directEffectImports = {
  name: "direct-effect-imports",
  setup: (plugin) =>
    plugin.onLoad({ filter: /packages[\\/].*\.ts$/ }, async ({ path }) => {
      const contents = (await readFile(path, "utf8")).replace(
        /^import \{([^}]+)\} from "(effect(?:\/[a-z-]+)?)"$/gm,
        (_, names, index) =>
          names
            .split(",")
            .map((name) => name.trim().split(" as "))
            .filter(([name]) => name !== "" && !name.startsWith("type "))
            .map(([name, alias = name]) =>
              /^[A-Z]/.test(name)
                ? `import * as ${alias} from "${index}/${name}";`
                : `import { ${name} } from "effect/Function";`,
            )
            .join(""),
      )
      return { contents, loader: "ts" }
    }),
}

// PGlite finds its WebAssembly beside its own modules, so it is copied instead of bundled.
export const pglite = dirname(fileURLToPath(import.meta.resolve("@electric-sql/pglite")))
const pgliteModules = { "": "index.js", "/nodefs": "fs/nodefs.js", "/contrib/pg_trgm": "contrib/pg_trgm.js" }
const copiedPglite = {
  name: "copied-pglite",
  setup: (plugin) =>
    plugin.onResolve({ filter: /^@electric-sql\/pglite/ }, ({ path }) => ({
      path: `./pglite/${pgliteModules[path.slice("@electric-sql/pglite".length)]}`,
      external: true,
    })),
}

// Files are decoded as UTF-8 or UTF-16 alone, and every command would compile half a megabyte of East Asian tables.
const unicodeOnly = {
  name: "unicode-only",
  setup: (plugin) => plugin.onLoad({ filter: /iconv-lite[\\/]encodings[\\/]dbcs-data\.js$/ }, () => ({ contents: "" })),
}

// Bundled CommonJS libraries still call `require` for Node's own modules.
const defineRequire =
  'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);'

/** All output lies directly in dist, since the code finds its workers and PGlite beside itself. */
export const bundle = ({ shebang = "", ...options }) =>
  build({
    absWorkingDir: root,
    outdir: dist,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    mainFields: ["module", "main"],
    plugins: [directEffectImports, copiedPglite, unicodeOnly],
    banner: { js: shebang + defineRequire },
    logLevel: "warning",
    ...options,
  })
