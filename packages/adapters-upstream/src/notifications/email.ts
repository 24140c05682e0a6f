import { DeliveryFailed } from "@glacis/domain/notifications/notifier"
import type { Wording } from "@glacis/domain/notifications/wording"
import { Effect, Predicate, Redacted } from "effect"
import { createTransport } from "nodemailer"
import type { NotificationSettings } from "./settings.ts"

/** A refused login is not final: the operator can mend it. */
const isRefusedRecipient = (error: unknown): boolean =>
  Predicate.hasProperty(error, "command") &&
  error.command === "RCPT TO" &&
  Predicate.hasProperty(error, "responseCode") &&
  Number(error.responseCode) >= 500

export const sendMail = (
  smtp: NotificationSettings["smtp"],
  address: string,
  messageId: string,
  { title, lines }: Wording,
): Effect.Effect<void, DeliveryFailed> => {
  if (smtp === undefined) return Effect.fail(new DeliveryFailed({ detail: "GLACIS_SMTP_URL is not set", final: true }))
  return Effect.tryPromise({
    try: () =>
      createTransport(Redacted.value(smtp.url)).sendMail({
        from: smtp.from,
        to: { name: "", address },
        messageId: `<${messageId}@glacis>`,
        subject: `[Glacis] ${title}`,
        text: [title, "", ...lines].join("\n"),
      }),
    catch: (error) => new DeliveryFailed({ detail: `SMTP: ${error}`, final: isRefusedRecipient(error) }),
  }).pipe(Effect.asVoid)
}
