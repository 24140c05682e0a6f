import { Effect, Schema } from "effect"
import { useCase } from "../../kernel/access/use-case.ts"
import { invalidField } from "../../kernel/errors.ts"
import { namedOrAny } from "../allowlist/entry.ts"
import { resolveSubject } from "../allowlist/subject.ts"
import { requestException } from "./request-exception.ts"

const { fields } = requestException.input

/** What a coding agent may ask for: one release, for its own user. Anything wider is for a person to ask. */
export const requestOwnException = useCase({
  ...requestException,
  name: "requestOwnException",
  input: Schema.Struct({
    package: fields.package_name,
    ecosystem: fields.ecosystem,
    version: fields.package_version,
    reason: fields.reason,
    expires_days: fields.requested_expiry_days,
  }),
  run: Effect.fnUntraced(function* ({ reason, expires_days = null, ...named }, call) {
    const { package_name, ecosystem, version } = yield* resolveSubject({
      package_name: named.package.trim(),
      ecosystem: namedOrAny(named.ecosystem),
      version: namedOrAny(named.version),
      target_kind: "package",
    })
    if (ecosystem === null) return yield* invalidField("ecosystem", "Expected an ecosystem, or a package URL")
    if (namedOrAny(version) === null) return yield* invalidField("version", "Expected one exact version")
    const request = { package_name, ecosystem, package_version: version, reason, requested_expiry_days: expires_days }
    return yield* requestException.run(request, call)
  }),
})
