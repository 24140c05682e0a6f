import { execFileSync } from "node:child_process"
import { writeFileSync } from "node:fs"
import { join } from "node:path"

export const openssl = (...args) => execFileSync("openssl", args, { stdio: "pipe" })

/** A private CA in `folder`. Each certificate is given as the paths `{ cert, key }`. */
export const makeAuthority = (folder, name) => {
  const make = (commonName, ...options) => {
    const [cert, key] = ["crt", "key"].map((ending) => join(folder, `${name}-${commonName}.${ending}`))
    const request = "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256".split(" ")
    openssl(...request, "-subj", `/CN=${commonName}`, "-keyout", key, "-out", cert, ...options)
    return { cert, key }
  }
  const root = make(name)
  const signed = ["-CA", root.cert, "-CAkey", root.key, "-addext", "basicConstraints=CA:FALSE"]
  return {
    ...root,
    issue: (host) => make(host, ...signed, "-addext", `subjectAltName=DNS:${host}`),
    /** Writes a list that revokes these certificates to `path`. */
    listRevoked: (path, ...certs) => {
      const [config, index] = ["ca.cnf", "index.txt"].map((file) => join(folder, `${name}-${file}`))
      writeFileSync(index, "")
      writeFileSync(config, `[ca]\ndefault_ca = own\n[own]\ndatabase = ${index}\ndefault_md = sha256\n`)
      const asAuthority = (...args) =>
        openssl("ca", "-config", config, "-cert", root.cert, "-keyfile", root.key, ...args)
      for (const cert of certs) asAuthority("-revoke", cert)
      asAuthority("-gencrl", "-crldays", "2", "-out", path)
      return path
    },
  }
}
