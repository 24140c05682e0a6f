import { execFileSync } from "node:child_process"

const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "true" }

export const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@corp.example", ...args], {
    cwd,
    env,
    encoding: "utf8",
    stdio: "pipe",
  })

/** Makes the folder a repository, with all that it holds on the branch `main`. */
export const commitAll = (folder) => {
  git(folder, "init", "--initial-branch=main")
  git(folder, "add", "--all")
  git(folder, "commit", "--message=Add the project")
  return folder
}
