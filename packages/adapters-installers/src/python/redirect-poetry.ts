import { delimiter, join } from "node:path"
import type { Environment } from "@glacis/domain/kernel/environment"
import type { Pointing } from "../launch/redirect.ts"
import { type NamedRegistry, plainAddress } from "../settings/sources.ts"

/** Poetry has no setting for a mirror. Each of its repositories is swapped for one that locks under the same source. */
const plugin = (addresses: Readonly<Record<string, string>>): string => `from poetry.plugins.plugin import Plugin
from poetry.repositories.legacy_repository import LegacyRepository

ADDRESSES = ${JSON.stringify(addresses)}


class Guarded(LegacyRepository):
    def __init__(self, original, config):
        is_pypi = not isinstance(original, LegacyRepository)
        address = ADDRESSES["" if is_pypi else original.url.split("://")[-1].split("@")[-1].rstrip("/")]
        super().__init__("glacis", address, config=config, disable_cache=True)
        self._name = original.name
        self._source = (None, None, None) if is_pypi else ("legacy", original.url, original.name)

    def _relabelled(self, package):
        package._source_type, package._source_url, package._source_reference = self._source
        return package

    def package(self, *args, **kwargs):
        return self._relabelled(super().package(*args, **kwargs))

    def _find_packages(self, *args, **kwargs):
        return [self._relabelled(package) for package in super()._find_packages(*args, **kwargs)]


class Guard(Plugin):
    def activate(self, poetry, io):
        pool = poetry.pool
        for original in pool.all_repositories:
            priority = pool.get_priority(original.name)
            pool.remove_repository(original.name)
            pool.add_repository(Guarded(original, poetry.config), priority=priority)
`

export const poetryVariables = (
  { scratch, defaults, addressOf, surroundings: { environment } }: Pointing,
  sources: ReadonlyArray<NamedRegistry>,
): Environment => {
  const own = sources.map((source) => [plainAddress(source.written).replace(/^\w+:\/\//, ""), addressOf(source)])
  const write = (name: string, text: string) => scratch.write(join("python", name), text)
  write("glacis_guard.py", plugin({ "": defaults.PyPI, ...Object.fromEntries(own) }))
  write("glacis_guard-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: glacis-guard\nVersion: 1\n")
  write("glacis_guard-1.dist-info/entry_points.txt", "[poetry.plugin]\nglacis = glacis_guard:Guard\n")
  return { PYTHONPATH: [join(scratch.folder, "python"), environment.PYTHONPATH].filter(Boolean).join(delimiter) }
}
