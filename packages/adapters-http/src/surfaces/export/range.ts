import type { ByteRange } from "@glacis/domain/surfaces/export/download"

/** The one range that a header asks for. Any other header is ignored, as HTTP allows, and gets the whole. */
export const rangeOf = (header: string | undefined, size: number): ByteRange | "whole" | "unsatisfiable" => {
  const [, first = "", last = ""] = /^bytes=\s*(\d*)-(\d*)\s*$/i.exec(header ?? "") ?? []
  if (first + last === "" || (last !== "" && Number(last) < Number(first))) return "whole"
  const start = first === "" ? Math.max(0, size - Number(last)) : Number(first)
  const end = first === "" || last === "" ? size : Math.min(size, Number(last) + 1)
  return start < end ? { start, end } : "unsatisfiable"
}
