import { type Build, buildFields } from "@glacis/domain/kernel/build-context"
import type { Environment } from "@glacis/domain/kernel/environment"
import type { Backend } from "@glacis/library/backend/backend"
import { Record, Schema } from "effect"

type Variables = Readonly<Record<keyof Build, string | undefined>>

const ofGitHub = (env: Environment): Variables => {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository, GITHUB_RUN_ID: run } = env
  return {
    source: "github",
    event_type: env.GITHUB_EVENT_NAME,
    repository,
    // On a pull request, the ref's own name is only the request's number.
    ref: env.GITHUB_HEAD_REF || env.GITHUB_REF_NAME,
    commit: env.GITHUB_SHA,
    run_url: server && repository && run && `${server}/${repository}/actions/runs/${run}`,
  }
}

const ofGitLab = (env: Environment): Variables => ({
  source: "gitlab",
  event_type: env.CI_PIPELINE_SOURCE,
  repository: env.CI_PROJECT_PATH,
  ref: env.CI_COMMIT_REF_NAME,
  commit: env.CI_COMMIT_SHA,
  run_url: env.CI_JOB_URL || env.CI_PIPELINE_URL,
})

/** The pipeline that this process runs in. A value that a server would refuse is left out, so that it fails no job. */
export const buildOf = (env: Environment): Build | undefined => {
  const read = (env.GITHUB_ACTIONS && ofGitHub) || (env.GITLAB_CI && ofGitLab)
  if (!read) return undefined
  return Record.filter(
    read(env),
    (value, name): value is string => Boolean(value) && Schema.is(buildFields[name])(value),
  )
}

/** Tells every use case that records where a call came from. */
export const withBuildContext = (backend: Backend, env: Environment): Backend => {
  const build_context = buildOf(env)
  if (build_context === undefined) return backend
  return {
    ...backend,
    call: (useCase, input, options) =>
      backend.call(useCase, "build_context" in useCase.input.fields ? { ...input, build_context } : input, options),
  }
}
