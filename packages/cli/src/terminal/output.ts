import { Effect } from "effect"

const unsafe = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu

/** Text from feeds and files must not move the cursor, start a line of its own or reorder what is shown. */
export const printable = (text: string): string => text.replace(/[\n\t]/g, " ").replace(unsafe, "\ufffd")

/** Waits until the text has been taken, so that a large report is whole when the process ends. */
const writeTo =
  (stream: NodeJS.WriteStream) =>
  (text: string): Effect.Effect<void> =>
    Effect.callback((resume) => void stream.write(`${text}\n`, () => resume(Effect.void)))

export const print = writeTo(process.stdout)

/** For progress, warnings and errors, which stay out of a piped result. */
export const notify = (text: string): Effect.Effect<void> => writeTo(process.stderr)(printable(text))

/** `JSON.stringify` has escaped the rest of what is unsafe. */
const unsafeInJson = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g

export const jsonText = (value: unknown): string =>
  JSON.stringify(value, null, 2).replace(
    unsafeInJson,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  )

export const printJson = (value: unknown): Effect.Effect<void> => print(jsonText(value))

export const exitWith = (code: number): Effect.Effect<void> =>
  Effect.sync(() => {
    process.exitCode = code
  })
