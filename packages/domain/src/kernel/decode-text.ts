/** A file as an editor or a shell saved it: UTF-16 if a byte order mark says so, and otherwise UTF-8. The mark is dropped. */
export const decodeText = (bytes: Uint8Array): string => {
  const [first, second] = bytes
  const utf16 = first === 0xff && second === 0xfe ? "utf-16le" : first === 0xfe && second === 0xff && "utf-16be"
  if (!utf16) return new TextDecoder().decode(bytes)
  // A tool that does not know UTF-16 may have appended a newline of one byte.
  return new TextDecoder(utf16).decode(bytes.subarray(0, bytes.length - (bytes.length % 2)))
}
