// Works that a library has compiled into itself, and whose licences its package does not carry.
import { readFileSync } from "node:fs"

const inPglite = (name, licence, file) => ({
  part: "/@electric-sql/pglite/",
  title: `${name}, in PGlite`,
  licence,
  file,
})

const works = [
  inPglite("PostgreSQL", "PostgreSQL", "texts/postgresql.txt"),
  inPglite("ICU", "Unicode-3.0", "texts/icu.txt"),
  inPglite("libxml2", "MIT", "texts/libxml2.txt"),
  inPglite("zlib", "Zlib", "texts/zlib.txt"),
  inPglite("LZ4", "BSD-2-Clause", "texts/lz4.txt"),
  inPglite("Emscripten and musl", "MIT", "texts/emscripten.txt"),
  { part: "/httpApiSwagger.js", title: "Swagger UI, in effect", licence: "Apache-2.0", file: "../../LICENSE" },
]

export const embeddedIn = (files) =>
  works
    .filter(({ part }) => files.some((file) => file.includes(part)))
    .map(({ title, licence, file }) => ({ title, licence, text: readFileSync(new URL(file, import.meta.url), "utf8") }))
