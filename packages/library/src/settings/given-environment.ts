import type { Environment } from "@glacis/domain/kernel/environment"
import { Context } from "effect"

/** The variables that the settings were read from. In a host they are not those of the process. */
export class GivenEnvironment extends Context.Service<GivenEnvironment, Environment>()(
  "glacis/library/GivenEnvironment",
) {}
