import { Record as Records, Schema } from "effect"
import { OpenStruct } from "../../kernel/shaping/visibility.ts"

/**
 * A CWE is here only if all that it covers belongs to one class. Broad ones, such as CWE-264 (permissions) or CWE-693
 * (protection mechanism failure), are left out: a wrong class misleads more than an unknown one.
 */
const cweNumbers = {
  AUTHENTICATION: `255 256 257 259 287 288 289 290 291 293 294 301 302 303 304 305 306 307 308 309 384 521 522 603 613 620
    640 645 798 804 836 1390 1391`,
  AUTHORIZATION: `250 266 267 268 269 270 271 272 273 274 281 282 283 284 285 286 352 425 551 566 638 639 648 708 732 749
    862 863 926 939 1220`,
  CRYPTOGRAPHIC: `261 295 296 297 298 299 310 311 312 319 320 321 322 323 324 325 326 327 328 329 330 331 334 335 336 337
    338 347 757 759 760 780 916 1204 1240 1241`,
  DESERIALIZATION: "502",
  INFORMATION_DISCLOSURE:
    "200 201 202 203 204 205 208 209 210 212 213 214 215 359 497 524 525 526 532 538 540 548 552 598",
  INJECTION: `74 75 77 78 88 89 90 91 93 94 95 96 97 98 99 113 117 470 564 611 624 643 652 917 943 1236 1321 1336 1427`,
  INPUT_VALIDATION: "20 112 179 180 183 184 434 601 606 622 1173 1284 1285 1286 1287 1288 1289",
  INSECURE_DEFAULT: "276 277 453 1188 1392 1393 1394",
  MEMORY_SAFETY: `118 119 120 121 122 123 124 125 126 127 129 131 134 170 415 416 457 466 476 562 590 680 690 761 762 763
    786 787 788 805 806 822 823 824 825 843 908`,
  PATH_TRAVERSAL: "22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 59 61 62 64 65 73",
  RACE_CONDITION: "362 363 364 366 367 368 421 543 567 689 820 821 1223 1298",
  RESOURCE_EXHAUSTION: "400 401 405 406 407 409 410 674 770 771 772 773 774 775 776 779 789 834 835 1050 1325 1333",
  SSRF: "918",
  SUPPLY_CHAIN_INTEGRITY: "494 506 507 508 509 510 511 512 829 830 912 1104 1357 1395",
  XSS: "79 80 81 82 83 84 85 86 87 692",
}

const classOfCwe: ReadonlyMap<string, keyof typeof cweNumbers> = new Map(
  Records.toEntries(cweNumbers).flatMap(([name, numbers]) =>
    numbers.split(/\s+/).map((number) => [`CWE-${number}`, name] as const),
  ),
)

export const RootCause = OpenStruct({
  class: Schema.Literals([...Records.keys(cweNumbers), "UNKNOWN"]),
  cwe_ids: Schema.Array(Schema.String),
  derivation: Schema.Literals(["cwe_primary", "cwe_secondary", "unmapped"]),
}).annotate({ identifier: "RootCause" })
export type RootCause = typeof RootCause.Type

/** The class of the first CWE that has one. */
export const rootCauseOf = (cweIds: ReadonlyArray<string>): RootCause => {
  const classes = cweIds.map((id) => classOfCwe.get(id))
  const found = classes.find((name) => name !== undefined)
  if (found === undefined) return { class: "UNKNOWN", cwe_ids: cweIds, derivation: "unmapped" }
  return { class: found, cwe_ids: cweIds, derivation: classes[0] === found ? "cwe_primary" : "cwe_secondary" }
}
