import { defineConfig } from "vitest/config"

// Vite would pick graphql's ES build and Node its CommonJS one, and the two reject each other's objects.
const alias = [{ find: /^graphql$/, replacement: "graphql/index.js" }]

// Sharing modules between test files saves loading Effect for each.
const shared = {
  alias,
  isolate: false,
  testTimeout: 120_000,
  hookTimeout: 180_000,
  setupFiles: ["test/support/seed.ts"],
}
const withDatabase = {
  ...shared,
  globalSetup: "test/support/global-setup.ts",
  setupFiles: [
    ...shared.setupFiles,
    "test/support/clean-up.ts",
    "test/support/compiled-engine.ts",
    "test/support/limit-windows.ts",
  ],
}

export default defineConfig({
  test: {
    maxWorkers: process.env.GLACIS_TEST_WORKERS ?? "100%",
    projects: [
      { test: { ...shared, name: "unit", include: ["packages/**/*.test.ts", "test/properties/**/*.test.ts"] } },
      { test: { ...withDatabase, name: "e2e", include: ["test/{contract,e2e}/**/*.test.ts"] } },
      {
        test: {
          ...shared,
          name: "corpus",
          include: ["test/corpus/*.test.ts"],
          globalSetup: "test/support/corpus-setup.ts",
        },
      },
      { test: { ...withDatabase, name: "console", include: ["test/console/*.test.ts"] } },
      { test: { ...withDatabase, name: "installers", include: ["test/installers/*.test.ts"] } },
      { test: { ...withDatabase, name: "faults", include: ["test/faults/*.test.ts"], testTimeout: 300_000 } },
      {
        test: {
          ...shared,
          name: "packaging",
          include: ["test/packaging/*.test.ts"],
          globalSetup: "test/packaging/pack.ts",
          testTimeout: 900_000,
        },
      },
    ],
  },
})
