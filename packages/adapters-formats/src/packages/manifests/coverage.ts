import { posix } from "node:path"
import { type Ecosystem, normaliseName } from "@glacis/domain/packages/ecosystem"
import { Array as Arrays } from "effect"
import type { Lockfile } from "../read-lockfile.ts"
import { type Holdings, holdingsOf, isSbom, projectFolderOf } from "./lock.ts"
import type { Dependency } from "./manifest.ts"
import type { ManifestFile } from "./read-manifest.ts"
import { isInWorkspace } from "./workspace-patterns.ts"

export interface Lock extends Lockfile {
  readonly path: string
}

/** How far the lockfiles and SBOMs at hand stand for a manifest. */
export interface Coverage {
  /** Those that were made for its project, nearest first. */
  readonly locks: ReadonlyArray<Lock>
  /** What it asks for and they do not hold. */
  readonly missing: ReadonlyArray<Dependency>
}

export const foldersFrom = (folder: string): ReadonlyArray<string> =>
  posix.dirname(folder) === folder ? [folder] : [folder, ...foldersFrom(posix.dirname(folder))]

/** Tells which lockfiles cover which manifests. Relative paths start at `base`. */
export class Projects {
  readonly #base: string
  readonly #locks: ReadonlyMap<string, Lock>
  readonly #locksByFolder: Readonly<Record<string, ReadonlyArray<Lock>>>
  readonly #manifestsByFolder: Readonly<Record<string, ReadonlyArray<ManifestFile>>>
  readonly #manifestsByName: ReadonlyMap<string, ReadonlyArray<ManifestFile>>
  readonly #catalogs: Readonly<Record<string, ReadonlyArray<Dependency>>>
  readonly #holdings = new Map<string, Holdings>()

  constructor(base: string, lockfiles: ReadonlyMap<string, Lockfile>, manifests: ReadonlyArray<ManifestFile>) {
    this.#base = base
    this.#locks = new Map([...lockfiles].map(([path, lockfile]) => [posix.resolve(base, path), { ...lockfile, path }]))
    this.#locksByFolder = Arrays.groupBy(this.#locks.values(), (lock) => this.folderOf(lock))
    this.#manifestsByFolder = Arrays.groupBy(manifests, (manifest) => this.folderOf(manifest))
    const entries = manifests.flatMap((manifest) => {
      const place = `${manifest.kind.ecosystem} ${this.folderOf(manifest)}`
      return (manifest.catalog ?? []).map((entry) => ({ ...entry, place }))
    })
    this.#catalogs = Arrays.groupBy(entries, ({ place, catalogKey }) => `${place} ${catalogKey}`)
    this.#manifestsByName = new Map(
      Object.entries(Arrays.groupBy(manifests, ({ name = "", kind }) => `:${normaliseName(kind.ecosystem, name)}`)),
    )
  }

  folderOf({ path }: { readonly path: string }): string {
    return projectFolderOf(posix.resolve(this.#base, path))
  }

  manifestsIn(folder: string): ReadonlyArray<ManifestFile> {
    return this.#manifestsByFolder[folder] ?? []
  }

  coverageOf(manifest: ManifestFile): Coverage {
    const { ecosystem, twin } = manifest.kind
    if (twin !== undefined || ecosystem === undefined) {
      const lock = twin && this.#locks.get(posix.resolve(this.#base, twin(manifest.path)))
      return { locks: lock ? [lock] : [], missing: [] }
    }
    const folder = this.folderOf(manifest)
    const below = manifest.isShared
      ? [...this.#locks.values()].filter((lock) => foldersFrom(this.folderOf(lock)).slice(1).includes(folder))
      : []
    const locks = this.#withIncluded([
      ...foldersFrom(folder)
        .flatMap((above) => this.#locksByFolder[above] ?? [])
        .filter((lock) => this.#isMadeFor(manifest, lock, ecosystem)),
      ...below.filter(({ format }) => manifest.kind.lockedBy.includes(format)),
    ])
    const isHeld = (dependency: Dependency): boolean =>
      dependency.isConditional === true ||
      normaliseName(ecosystem, dependency.name) === normaliseName(ecosystem, manifest.name ?? "") ||
      this.#meaningsOf(dependency, manifest).some((meant) => locks.some((lock) => this.#holds(lock, meant, ecosystem)))
    return { locks, missing: manifest.dependencies.filter((dependency) => !isHeld(dependency)) }
  }

  /** It leaves a version to a catalog that is in none of these files. */
  lacksCatalog(manifest: ManifestFile): boolean {
    return manifest.dependencies.some(
      (dependency) =>
        dependency.catalogKey !== undefined && this.#meaningsOf(dependency, manifest).includes(dependency),
    )
  }

  /** What the catalogs make of a dependency: more than one thing, where their entries have conditions. */
  #meaningsOf(dependency: Dependency, manifest: ManifestFile): ReadonlyArray<Dependency> {
    const meanings: Array<Dependency> = []
    for (const folder of dependency.catalogKey === undefined ? [] : foldersFrom(this.folderOf(manifest))) {
      meanings.push(...(this.#catalogs[`${manifest.kind.ecosystem} ${folder} ${dependency.catalogKey}`] ?? []))
      if (meanings.some(({ isConditional }) => !isConditional)) break
    }
    return meanings.length > 0 ? meanings : [dependency]
  }

  #holdingsOf(lock: Lock, ecosystem: Ecosystem): Holdings {
    const key = `${ecosystem} ${lock.path}`
    const holdings = this.#holdings.get(key) ?? holdingsOf(lock, this.folderOf(lock), ecosystem)
    this.#holdings.set(key, holdings)
    return holdings
  }

  #withIncluded(locks: ReadonlyArray<Lock>): ReadonlyArray<Lock> {
    const all = new Set(locks)
    for (const { path, entries, format } of all) {
      for (const entry of format === "requirements.txt" ? entries : []) {
        const included =
          entry.kind === "include" && this.#locks.get(posix.resolve(this.#base, posix.dirname(path), entry.path))
        if (included) all.add(included)
      }
    }
    return [...all]
  }

  /** `lock` is in the manifest's folder or above it. */
  #isMadeFor(manifest: ManifestFile, lock: Lock, ecosystem: Ecosystem): boolean {
    const [folder, top] = [this.folderOf(manifest), this.folderOf(lock)]
    const roots = this.manifestsIn(top).filter(({ kind }) => kind === manifest.kind)
    if (isSbom(lock)) {
      // An SBOM does not say which folders it describes, so it has to show that by what it holds.
      const { versions } = this.#holdingsOf(lock, ecosystem)
      const required = manifest.dependencies
        .filter(({ isConditional }) => !isConditional)
        .flatMap((dependency) => this.#meaningsOf(dependency, manifest))
        .filter(({ isAlias }) => !isAlias)
      if (required.length > 0) return required.some(({ name }) => versions.has(normaliseName(ecosystem, name)))
      return roots.length > 0 && [...versions.values()].some((held) => held.some((version) => version !== null))
    }
    if (!manifest.kind.lockedBy.includes(lock.format)) return false
    if (folder === top) return true
    const { memberNames, memberFolders } = this.#holdingsOf(lock, ecosystem)
    if (memberFolders.has(folder)) return true
    if (manifest.name !== undefined && memberNames.has(normaliseName(ecosystem, manifest.name))) return true
    // Yarn 1 leaves no trace of a workspace's members in its lockfile.
    const relative = posix.relative(top, folder)
    return lock.format !== "pnpm-lock.yaml" && roots.some(({ workspaces = [] }) => isInWorkspace(workspaces, relative))
  }

  #holds(
    lock: Lock,
    { name: written, accepts = () => true, mayBeRenamed, isAlias }: Dependency,
    ecosystem: Ecosystem,
  ): boolean {
    const name = normaliseName(ecosystem, written)
    const { versions, overridden } = this.#holdingsOf(lock, ecosystem)
    if (isAlias) return versions.size > 0
    if (overridden.has(name) || versions.get(name)?.some((version) => version === null || accepts(version))) return true
    if (mayBeRenamed && lock.text.includes(written)) return true
    const top = this.folderOf(lock)
    const isOverridden = (root: ManifestFile): boolean =>
      root.overridden?.some((each) => normaliseName(ecosystem, each) === name) === true
    const isMember = (other: ManifestFile): boolean =>
      other.kind.ecosystem === ecosystem &&
      foldersFrom(this.folderOf(other)).includes(top) &&
      this.#isMadeFor(other, lock, ecosystem)
    return this.manifestsIn(top).some(isOverridden) || (this.#manifestsByName.get(`:${name}`) ?? []).some(isMember)
  }
}
