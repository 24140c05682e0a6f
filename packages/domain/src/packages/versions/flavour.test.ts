import { expect, it } from "vitest"
import { inFlavourOf, withTwinFlavour } from "./flavour.ts"

it.each([
  ["", ["32.0.0-android"], ["32.0.0-jre"]],
  ["29.0-android", ["32.0.0-android"], ["32.0.0-android"]],
  ["9.4.0.jre8", ["12.2.0.jre11", "12.2.0.jre8"], ["12.2.0.jre8"]],
  ["", ["12.2.0.jre11", "12.2.0.jre8"], ["12.2.0.jre11", "12.2.0.jre8"]],
])("offers a project on %j, of %j, %j", (from, named, offered) => {
  expect(inFlavourOf(from, named.flatMap(withTwinFlavour))).toEqual(offered)
})
