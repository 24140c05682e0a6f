import { posix } from "node:path"
import { memoised } from "@glacis/domain/kernel/memoised"
import { type Ecosystem, normaliseName } from "@glacis/domain/packages/ecosystem"
import { Array as Arrays } from "effect"
import type { Lockfile } from "../read-lockfile.ts"
import { Inheritance, indexVersions } from "./inheritance.ts"
import { verificationFormat } from "./jvm/gradle.ts"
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

const everyFile = Number.POSITIVE_INFINITY

/** Tells which lockfiles cover which manifests. Relative paths start at `base`. */
export class Projects {
  readonly #base: string
  readonly #locks: ReadonlyMap<string, Lock>
  readonly #locksByFolder: Readonly<Record<string, ReadonlyArray<Lock>>>
  readonly #manifestsByFolder: Readonly<Record<string, ReadonlyArray<ManifestFile>>>
  readonly #manifestsByName: ReadonlyMap<string, ReadonlyArray<ManifestFile>>
  readonly #indexOf = memoised(everyFile, indexVersions)
  readonly #inheritanceOf = memoised(
    everyFile,
    (manifest: ManifestFile) => new Inheritance(manifest, this.#generationsOf(manifest), this.#indexOf),
  )
  readonly #askedBelow = new Map<Lock, ReadonlyMap<string, ReadonlyArray<Dependency>>>()
  readonly #holdingsOf = memoised(
    everyFile,
    ([lock, ecosystem]: readonly [Lock, Ecosystem]): Holdings => holdingsOf(lock, this.folderOf(lock), ecosystem),
    ([lock, ecosystem]) => `${ecosystem} ${lock.path}`,
  )

  constructor(base: string, lockfiles: ReadonlyMap<string, Lockfile>, manifests: ReadonlyArray<ManifestFile>) {
    this.#base = base
    this.#locks = new Map([...lockfiles].map(([path, lockfile]) => [posix.resolve(base, path), { ...lockfile, path }]))
    this.#locksByFolder = Arrays.groupBy(this.#locks.values(), (lock) => this.folderOf(lock))
    this.#manifestsByFolder = Arrays.groupBy(manifests, (manifest) => this.folderOf(manifest))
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

  manifestsInAndBelow(top: string): ReadonlyArray<ManifestFile> {
    return Object.entries(this.#manifestsByFolder).flatMap(([folder, manifests]) =>
      foldersFrom(folder).includes(top) ? manifests : [],
    )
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
    const pins = locks.length === 0 ? [] : this.#inheritanceOf(manifest).pins()
    return {
      locks,
      missing: [
        ...manifest.dependencies
          .filter((dependency) => !isHeld(dependency))
          .map((dependency) => (dependency.isAlias && this.#meaningsOf(dependency, manifest)[0]) || dependency),
        ...pins.filter((pin) => this.#breaks(locks, pin, manifest, ecosystem)),
      ],
    }
  }

  /** Whether the manifest takes a version from a catalog or a variable that is in none of these files. */
  lacksCatalog(manifest: ManifestFile): boolean {
    return manifest.dependencies.some((dependency) => this.#inheritanceOf(manifest).lacks(dependency))
  }

  #meaningsOf(dependency: Dependency, manifest: ManifestFile): ReadonlyArray<Dependency> {
    return this.#inheritanceOf(manifest).meaningsOf(dependency)
  }

  /** The manifests that it takes versions from, nearest first. */
  #generationsOf(manifest: ManifestFile): ReadonlyArray<ReadonlyArray<ManifestFile>> {
    if (manifest.kind.isModule) return [[manifest]]
    return foldersFrom(this.folderOf(manifest)).map((folder) =>
      this.manifestsIn(folder).filter(({ kind }) => kind.ecosystem === manifest.kind.ecosystem && !kind.isModule),
    )
  }

  /** The locks have the package, but in no version that the pin accepts. */
  #breaks(locks: ReadonlyArray<Lock>, pin: Dependency, manifest: ManifestFile, ecosystem: Ecosystem): boolean {
    const name = normaliseName(ecosystem, pin.name)
    const holders = locks.filter((lock) => this.#holdingsOf([lock, ecosystem]).versions.has(name))
    // One SBOM describes many modules, and its version of the package may be the one that another module asks for.
    const excuses = (lock: Lock) => (manifest.kind.isModule ? this.#askedOf(lock, manifest, name) : [])
    return (
      holders.length > 0 &&
      !holders.some((lock) => [pin, ...excuses(lock)].some((meant) => this.#holds(lock, meant, ecosystem)))
    )
  }

  /** What the manifests of one kind, in and below a lock's folder, ask of a package. */
  #askedOf(lock: Lock, { kind }: ManifestFile, name: string): ReadonlyArray<Dependency> {
    const gather = () =>
      this.manifestsInAndBelow(this.folderOf(lock))
        .filter((other) => other.kind === kind)
        .flatMap((other) => [
          ...other.dependencies.flatMap((dependency) => this.#meaningsOf(dependency, other)),
          ...this.#inheritanceOf(other).pins(),
        ])
    const asked =
      this.#askedBelow.get(lock) ??
      new Map(Object.entries(Arrays.groupBy(gather(), (each) => normaliseName(kind.ecosystem, each.name))))
    this.#askedBelow.set(lock, asked)
    return asked.get(name) ?? []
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
      // An SBOM does not say which folders it describes, so that is inferred from the packages that it holds.
      const { versions } = this.#holdingsOf([lock, ecosystem])
      const required = manifest.dependencies
        .filter(({ isConditional }) => !isConditional)
        .flatMap((dependency) => this.#meaningsOf(dependency, manifest))
        .filter(({ isAlias }) => !isAlias)
      if (required.length > 0) return required.some(({ name }) => versions.has(normaliseName(ecosystem, name)))
      return roots.length > 0 && [...versions.values()].some((held) => held.some((version) => version !== null))
    }
    if (!manifest.kind.lockedBy.includes(lock.format)) return false
    // Gradle verifies all the projects of a build by one file.
    if (folder === top || lock.format === verificationFormat) return true
    const { memberNames, memberFolders } = this.#holdingsOf([lock, ecosystem])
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
    const { versions, overridden } = this.#holdingsOf([lock, ecosystem])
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
