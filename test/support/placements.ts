import { survey } from "@glacis/adapters-formats/inventory/survey"
import { requestsOf } from "@glacis/domain/inventory/scan"
import { Effect } from "effect"

export const surveyOf = (texts) => {
  const files = Object.entries(texts).map(([path, text]) => ({ path, bytes: Buffer.from(text) }))
  const openIncluded = (wanted) => Effect.succeed(files.find(({ path }) => path === wanted)?.bytes)
  return Effect.runSync(survey({ files, openIncluded })).inventory
}

/** A line for each package: whether it is direct and for development, what brings it, and where it stands. */
export const placementsIn = (texts) =>
  requestsOf(surveyOf(texts)).map(({ name, version, direct, dev, via, locations }) => {
    const places = locations.map(({ file, line }) => `${file}:${line}`)
    return `${name}@${version} direct=${direct} dev=${dev} via=${via} at ${places.join(" ")}`
  })
