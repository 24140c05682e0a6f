import { bunLock } from "./lockfiles/bun-lock.reader.ts"
import { cargoLock } from "./lockfiles/cargo-lock.reader.ts"
import { composerLock } from "./lockfiles/composer-lock.reader.ts"
import { denoLock } from "./lockfiles/deno-lock.reader.ts"
import { depsJson } from "./lockfiles/deps-json.reader.ts"
import { gemfileLock } from "./lockfiles/gemfile-lock.reader.ts"
import { goMod } from "./lockfiles/go-mod.reader.ts"
import { gradleLockfile } from "./lockfiles/gradle-lockfile.reader.ts"
import { mixLock } from "./lockfiles/mix-lock.reader.ts"
import { nugetLock } from "./lockfiles/nuget-lock.reader.ts"
import { packageLock } from "./lockfiles/package-lock.reader.ts"
import { packageResolved } from "./lockfiles/package-resolved.reader.ts"
import { packagesConfig } from "./lockfiles/packages-config.reader.ts"
import { pdmLock } from "./lockfiles/pdm-lock.reader.ts"
import { pipfileLock } from "./lockfiles/pipfile-lock.reader.ts"
import { pnpmLock } from "./lockfiles/pnpm-lock.reader.ts"
import { poetryLock } from "./lockfiles/poetry-lock.reader.ts"
import { projectAssets } from "./lockfiles/project-assets.reader.ts"
import { pubspecLock } from "./lockfiles/pubspec-lock.reader.ts"
import { pylock } from "./lockfiles/pylock.reader.ts"
import { requirements } from "./lockfiles/requirements.reader.ts"
import { uvLock } from "./lockfiles/uv-lock.reader.ts"
import { yarnLock } from "./lockfiles/yarn-lock.reader.ts"
import type { Reader } from "./reader.ts"
import { cyclonedx } from "./sboms/cyclonedx.reader.ts"
import { cyclonedxXml } from "./sboms/cyclonedx-xml.reader.ts"
import { spdx } from "./sboms/spdx.reader.ts"
import { spdxTagValue } from "./sboms/spdx-tag-value.reader.ts"

export const jsonReaders: ReadonlyArray<Reader> = [
  cyclonedx,
  spdx,
  packageLock,
  pipfileLock,
  composerLock,
  nugetLock,
  projectAssets,
  depsJson,
  denoLock,
  packageResolved,
]

/** The first to recognise a file reads it, so formats with a sure marker come before those without. */
export const readers: ReadonlyArray<Reader> = [
  ...jsonReaders,
  cyclonedxXml,
  spdxTagValue,
  bunLock,
  pnpmLock,
  yarnLock,
  pubspecLock,
  mixLock,
  packagesConfig,
  pylock,
  pdmLock,
  uvLock,
  cargoLock,
  poetryLock,
  gemfileLock,
  goMod,
  gradleLockfile,
  requirements,
]
