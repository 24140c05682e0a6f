import type { Environment } from "@glacis/domain/kernel/environment"
import { setting } from "@glacis/library/settings/settings"
import { Cause, Effect, Layer, Logger, type LogLevel, References } from "effect"
import { printable } from "../terminal/output.ts"

const levels: ReadonlyArray<LogLevel.LogLevel> = ["Debug", "Info", "Warn", "Error"]

const levelSetting = setting("debug, info, warn or error", (text) =>
  levels.find((level) => level.toLowerCase() === text.toLowerCase()),
)

const formatSetting = setting("json or text", (text) => ["json", "text"].find((name) => name === text.toLowerCase()))

/** Includes the causes: a driver says "Query failed", and only its cause says that the disk is full. */
const messagesOf = ({ message, cause }: Error): ReadonlyArray<string> => [
  message,
  ...(cause instanceof Error ? messagesOf(cause) : []),
]

const describe = (part: unknown): string => {
  if (Cause.isCause(part)) return Cause.pretty(part)
  return part instanceof Error ? [...new Set(messagesOf(part))].filter(Boolean).join(": ") : String(part)
}

/** Only an error's message is kept: its other fields may hold the statement or the request that failed. */
const entryOf = Logger.make(({ date, logLevel, message, cause, fiber }) => ({
  time: date.toISOString(),
  level: logLevel.toLowerCase(),
  message: [message].flat().map(describe).join(": "),
  ...fiber.getRef(References.CurrentLogAnnotations),
  ...(cause.reasons.length > 0 && { cause: Cause.pretty(cause) }),
}))

const asJson = Logger.map(entryOf, (entry) => JSON.stringify(entry))

const asText = Logger.map(entryOf, ({ time, level, message, cause, ...facts }) => {
  const line = [time, level, message, ...Object.entries(facts).map(([name, value]) => `${name}=${value}`)].join(" ")
  return [line, ...(cause?.split("\n") ?? [])].map(printable).join("\n  ")
})

/** One entry a line on standard error: JSON for a collector, and text for a terminal. */
export const logsLayer = Effect.fnUntraced(function* (environment: Environment) {
  const format = (yield* formatSetting(environment, "GLACIS_LOG_FORMAT")) ?? (process.stderr.isTTY ? "text" : "json")
  return Layer.merge(
    Logger.layer([Logger.withConsoleError(format === "json" ? asJson : asText)]),
    Layer.succeed(References.MinimumLogLevel, (yield* levelSetting(environment, "GLACIS_LOG_LEVEL")) ?? "Info"),
  )
}, Layer.unwrap)
