import { tableAt, textAt } from "./document.ts"
import { exactly, type ManifestKind, run } from "./manifest.ts"

export const composerLockCommand = "composer update --no-install --no-scripts"

export const composerJson: ManifestKind = {
  paths: /(^|\/)composer\.json$/i,
  ecosystem: "Packagist",
  lockedBy: ["composer.lock"],
  remedy: run(composerLockCommand),
  read: (text) => {
    const json: unknown = JSON.parse(text)
    return {
      name: textAt(json, "name"),
      // A name without a vendor is PHP or one of its extensions.
      dependencies: [...tableAt(json, "require"), ...tableAt(json, "require-dev")]
        .filter(([name]) => name.includes("/"))
        .map(([name, range]) => ({ name, accepts: exactly("Packagist", /^[\d.]+$/.exec(textAt(range) ?? "")?.[0]) })),
      overridden: [...tableAt(json, "replace"), ...tableAt(json, "provide")].map(([name]) => name),
    }
  },
}
