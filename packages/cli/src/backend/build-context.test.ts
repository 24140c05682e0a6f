import { expect, it } from "vitest"
import { buildOf } from "./build-context.ts"

it("reads GitLab's variables", () => {
  const job = "https://git.example/acme/shop/-/jobs/7"
  const variables = { CI_PROJECT_PATH: "acme/shop", CI_COMMIT_SHA: "abc", CI_COMMIT_REF_NAME: "main", CI_JOB_URL: job }
  expect(buildOf({ GITLAB_CI: "true", ...variables })).toEqual({
    source: "gitlab",
    repository: "acme/shop",
    ref: "main",
    commit: "abc",
    run_url: job,
  })
  expect(buildOf(variables)).toBeUndefined()
})

it.each(["javascript:alert(1)", "https://user:token@git.example/1", "https://git.example/a b", "x".repeat(3000)])(
  "leaves out an address that a server would refuse (%#)",
  (CI_JOB_URL) => {
    expect(buildOf({ GITLAB_CI: "true", CI_COMMIT_SHA: "abc", CI_JOB_URL })).toEqual({
      source: "gitlab",
      commit: "abc",
    })
  },
)
