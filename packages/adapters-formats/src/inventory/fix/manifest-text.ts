/** A manifest's text, and the way back to its bytes. */
export interface ManifestText {
  readonly text: string
  readonly encode: (text: string) => Uint8Array
}

/**
 * All that an edit touches is ASCII, so other bytes pass through as they are, whatever their encoding. Only UTF-16,
 * which PowerShell writes for `pip freeze > requirements.txt`, has to be decoded.
 */
export const toManifestText = (bytes: Uint8Array): ManifestText => {
  const buffer = Buffer.from(bytes)
  const mark = /^(efbbbf|fffe|feff)/.exec(buffer.toString("hex", 0, 3))?.[0] ?? ""
  const encoding = mark.length === 4 && buffer.length % 2 === 0 ? "utf16le" : "latin1"
  const inOrder = (body: Buffer): Buffer => (mark === "feff" && encoding === "utf16le" ? body.swap16() : body)
  return {
    text: inOrder(buffer.subarray(mark.length / 2)).toString(encoding),
    encode: (text) => Buffer.concat([Buffer.from(mark, "hex"), inOrder(Buffer.from(text, encoding))]),
  }
}
