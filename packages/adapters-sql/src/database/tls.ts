import { existsSync, readdirSync, readFileSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import { type ConnectionOptions, createSecureContext } from "node:tls"

type Environment = Readonly<Record<string, string | undefined>>

/** `false` is a connection in the clear. */
export type Transport = ConnectionOptions | false

const modes = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"]
const versions = ["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"] as const
const nextCrl = /(?<=-----END X509 CRL-----)(?=.*-----BEGIN X509 CRL-----)/s

/** A parameter of the URL, or else its variable: `sslmode` has PGSSLMODE. Of several in the URL the last counts. */
const parametersOf =
  ({ searchParams }: URL, environment: Environment) =>
  (name: string): string | undefined =>
    searchParams.getAll(name).at(-1) || environment[`PG${name.replaceAll("_", "").toUpperCase()}`] || undefined

type Parameters = ReturnType<typeof parametersOf>

const oneOf = <Value extends string>(parameter: Parameters, name: string, values: ReadonlyArray<Value>) => {
  const given = parameter(name)
  const value = values.find((each) => each.toLowerCase() === given?.toLowerCase())
  if (given !== undefined && value === undefined) throw new Error(`${name} must be one of ${values.join(", ")}`)
  return value
}

const modeOf = (url: URL, parameter: Parameters): string => {
  const trustsSystem = parameter("sslrootcert") === "system"
  const inOlderWords = url.searchParams.get("ssl") === "true" || parameter("requiressl") === "1"
  const mode =
    oneOf(parameter, "sslmode", modes) ?? (trustsSystem ? "verify-full" : inOlderWords ? "require" : "prefer")
  if (trustsSystem && mode !== "verify-full") throw new Error("sslrootcert=system needs sslmode=verify-full")
  // The driver has no channel binding. A verified certificate is the only substitute that also keeps out an impostor.
  return parameter("channel_binding") === "require" ? "verify-full" : mode
}

const tlsOptions = (mode: string, parameter: Parameters, home: string): ConnectionOptions => {
  // Unlike libpq, this refuses a named file that is missing, so that a typo does not turn verification off.
  const file = (name: string, usual: string): Buffer | undefined => {
    const path = parameter(name) ?? join(home, ".postgresql", usual)
    return parameter(name) !== undefined || existsSync(path) ? readFileSync(path) : undefined
  }
  const ca = parameter("sslrootcert") === "system" ? undefined : file("sslrootcert", "root.crt")
  const cert = parameter("sslcertmode") === "disable" ? undefined : file("sslcert", "postgresql.crt")
  const crlFolder = parameter("sslcrldir")
  const inCrlFolder = crlFolder ? readdirSync(crlFolder).map((name) => readFileSync(join(crlFolder, name))) : []
  if (crlFolder && inCrlFolder.length === 0) throw new Error("sslcrldir holds no revocation list")
  // Node reads only the first revocation list of a file, and a chain of CAs has one for each CA, so the file is split.
  const crl = [file("sslcrl", "root.crl") ?? [], inCrlFolder].flat().flatMap((lists) => String(lists).split(nextCrl))
  return {
    ca,
    cert,
    key: cert && file("sslkey", "postgresql.key"),
    passphrase: parameter("sslpassword"),
    crl,
    minVersion: oneOf(parameter, "ssl_min_protocol_version", versions) ?? "TLSv1.2",
    maxVersion: oneOf(parameter, "ssl_max_protocol_version", versions) ?? "TLSv1.3",
    rejectUnauthorized: ca !== undefined || mode.startsWith("verify-"),
    // A public CA signs for anyone's host, so the host name is always checked unless the operator gave their own CA.
    ...(ca !== undefined && mode !== "verify-full" && { checkServerIdentity: () => undefined }),
    ...(parameter("sslsni") === "0" && { servername: "" }),
  }
}

/** Otherwise a bad file would first be met in the driver's socket handler, where its error ends the process. */
const checked = (options: ConnectionOptions): ConnectionOptions => {
  try {
    createSecureContext(options)
    return options
  } catch (error) {
    throw new Error(`check sslcert, sslkey, sslpassword and sslcrl (${error instanceof Error ? error.message : error})`)
  }
}

/** The ways to connect that libpq would try, in its order. Throws on a parameter or a file that cannot be used. */
export const transportsFor = (url: URL, environment: Environment): ReadonlyArray<Transport> => {
  const parameter = parametersOf(url, environment)
  const mode = modeOf(url, parameter)
  const isUnixSocket = (url.searchParams.get("host") ?? decodeURIComponent(url.hostname)).startsWith("/")
  if (mode === "disable" || isUnixSocket) return [false]
  const tls = checked(tlsOptions(mode, parameter, environment.HOME ?? homedir()))
  if (mode === "allow") return [false, tls]
  return mode === "prefer" ? [tls, false] : [tls]
}
