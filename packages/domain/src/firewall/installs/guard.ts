/**
 * What a command is for: to install; to use what is installed; to look into the project, which is wanted most when
 * its lockfile holds a refused package; or to act on the user's account at the registry, which no proxy can do.
 */
export type Intent = "install" | "use" | "look" | "account"

export const mayDownload = (intent: Intent): boolean => intent !== "use"

/** Settings that lead downloads past the proxy stop a command, unless the user chose to fail open. */
export const refusesBypasses = (bypasses: ReadonlyArray<string>, failOpen: boolean): boolean =>
  bypasses.length > 0 && !failOpen
