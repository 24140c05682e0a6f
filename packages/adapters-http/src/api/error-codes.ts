import type { ErrorCode } from "@glacis/domain/kernel/errors"

/** Every error has it, whatever the flags. A gateway's or a captive portal's own refusal does not. */
export const errorCodeHeader = "x-glacis-error"

/** The domain's codes, and those of what goes wrong in HTTP alone. */
export type HttpErrorCode =
  ErrorCode | "package_refused" | "method_not_allowed" | "range_not_satisfiable" | "internal_error"

/** For OpenAPI, and for a test that each is documented. */
export const errorMeanings: Readonly<Record<HttpErrorCode, string>> = {
  refused: "a rule of the product refuses well-formed input",
  unauthenticated: "the credential is missing, wrong, expired or revoked",
  forbidden: "the caller may not do this",
  key_refused: "the server has refused the key that a local proxy uses",
  proxy_off: "the server behind a local proxy has the registry proxy off",
  package_refused: "the firewall refuses the package",
  not_found: "there is no such record",
  no_such_feature: "the path is unknown, or its flag is off",
  method_not_allowed: "the path takes other methods",
  conflict: "the call contradicts what is stored",
  needs_acknowledgement: "an allow would admit what is, or may be, malware",
  too_large: "the input is past a limit",
  range_not_satisfiable: "the range is past the end of the file",
  invalid_input: "the input does not fit its schema",
  limit_reached: "a rate or a quota is used up",
  internal_error: "a fault in Glacis",
  not_implemented: "this instance cannot do it",
  bad_upstream: "a service that Glacis relies on did not answer as it should",
  unavailable: "data is missing, a store is down, or the firewall is off",
}
