import { expect, it } from "vitest"
import { licenseCategory } from "./license-category.ts"

it.each([
  ["MIT", "permissive"],
  ["Apache License, Version 2.0", "permissive"],
  ["Unlicense", "permissive"],
  ["UNLICENSED", "proprietary"],
  ["CC-BY-NC-4.0", "proprietary"],
  ["LGPL-2.1-or-later", "weak_copyleft"],
  ["GNU Lesser General Public License v3 (LGPLv3)", "weak_copyleft"],
  ["GPLv3", "copyleft"],
  ["AGPL-3.0-only", "copyleft"],
  ["(MIT OR GPL-3.0-only)", "permissive"],
  ["MIT AND (GPL-2.0-only OR MPL-2.0)", "weak_copyleft"],
  ["MIT for the docs, GPL for the code", "copyleft"],
  ["SEE LICENSE IN LICENSE.md", "unknown"],
  ["", "unknown"],
])("places %j as %s", (declared, category) => expect(licenseCategory(declared)).toBe(category))
