import { execFileSync } from "node:child_process"
import { join } from "node:path"

/** A private CA in `folder`. Each certificate is given as the paths `{ cert, key }`. */
export const makeAuthority = (folder, name) => {
  const make = (commonName, ...options) => {
    const [cert, key] = ["crt", "key"].map((ending) => join(folder, `${name}-${commonName}.${ending}`))
    const request = "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256".split(" ")
    execFileSync("openssl", [...request, "-subj", `/CN=${commonName}`, "-keyout", key, "-out", cert, ...options], {
      stdio: "pipe",
    })
    return { cert, key }
  }
  const root = make(name)
  const signed = ["-CA", root.cert, "-CAkey", root.key, "-addext", "basicConstraints=CA:FALSE"]
  return { ...root, issue: (host) => make(host, ...signed, "-addext", `subjectAltName=DNS:${host}`) }
}
