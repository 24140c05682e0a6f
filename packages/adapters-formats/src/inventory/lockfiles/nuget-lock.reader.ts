import { maybe } from "@glacis/domain/kernel/lenient"
import { Predicate, Schema } from "effect"
import { local, type Reader, release } from "../reader.ts"

const Package = Schema.Struct({ type: maybe(Schema.String), resolved: maybe(Schema.String) })

const Lockfile = Schema.Struct({
  version: Schema.Int,
  dependencies: Schema.Record(Schema.String, Schema.Record(Schema.String, Package)),
})

export const nugetLock: Reader = {
  format: "packages.lock.json",
  paths: /(^|\/)packages(\.[^/]+)?\.lock\.json$/i,
  recognises: ({ json }) =>
    Predicate.hasProperty(json, "version") && Predicate.isNumber(json.version) && "dependencies" in json,
  read: ({ json }) =>
    Object.values(Schema.decodeUnknownSync(Lockfile)(json).dependencies)
      .flatMap((framework) => Object.entries(framework))
      .map(([name, { type, resolved }]) => (type === "Project" ? local(name) : release("NuGet", name, resolved))),
}
