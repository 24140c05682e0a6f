import type { Ecosystem, PackageRef } from "../../packages/ecosystem.ts"

/** What a command line would bring onto the machine. */
export type Install =
  | {
      readonly kind: "package"
      readonly ecosystem: Ecosystem
      readonly name: string
      readonly range: string
      readonly extras?: ReadonlyArray<string> | undefined
      readonly binary?: true
    }
  | { readonly kind: "requirements"; readonly path: string }
  /**
   * Whatever the first of these lockfiles holds; unless `frozen`, also what package.json has gained since. It is
   * `implied` when the command adds a package, which installs the rest of the project too, if there is one.
   */
  | {
      readonly kind: "project"
      readonly lockfiles: ReadonlyArray<string>
      readonly frozen: boolean
      readonly implied?: true
    }
  /** With `elsewhere`, the command's packages come from a registry that Glacis does not know. */
  | { readonly kind: "doubt"; readonly reason: string; readonly elsewhere?: true; readonly release?: PackageRef }
