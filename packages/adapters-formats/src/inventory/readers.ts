import { depsJson } from "./dotnet/deps-json.reader.ts"
import { nugetLock } from "./dotnet/nuget-lock.reader.ts"
import { packagesConfig } from "./dotnet/packages-config.reader.ts"
import { projectAssets } from "./dotnet/project-assets.reader.ts"
import { cargoLock } from "./lockfiles/cargo-lock.reader.ts"
import { composerLock } from "./lockfiles/composer-lock.reader.ts"
import { gemfileLock } from "./lockfiles/gemfile-lock.reader.ts"
import { goMod } from "./lockfiles/go-mod.reader.ts"
import { gradleLockfile } from "./lockfiles/gradle-lockfile.reader.ts"
import { mixLock } from "./lockfiles/mix-lock.reader.ts"
import { packageResolved } from "./lockfiles/package-resolved.reader.ts"
import { pubspecLock } from "./lockfiles/pubspec-lock.reader.ts"
import { bunLock } from "./npm/bun-lock.reader.ts"
import { denoLock } from "./npm/deno-lock.reader.ts"
import { packageLock } from "./npm/package-lock.reader.ts"
import { pnpmLock } from "./npm/pnpm-lock.reader.ts"
import { yarnLock } from "./npm/yarn-lock.reader.ts"
import { pdmLock } from "./python/pdm-lock.reader.ts"
import { pipfileLock } from "./python/pipfile-lock.reader.ts"
import { poetryLock } from "./python/poetry-lock.reader.ts"
import { pylock } from "./python/pylock.reader.ts"
import { requirements } from "./python/requirements.reader.ts"
import { uvLock } from "./python/uv-lock.reader.ts"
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
