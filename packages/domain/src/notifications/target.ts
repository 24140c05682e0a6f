export type Target =
  | { readonly kind: "webhook"; readonly url: string }
  | { readonly kind: "slack"; readonly channel: string }
  | { readonly kind: "email"; readonly address: string }

export const isWebUrl = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text)

/** Reads an entry of a rule's `notifications`. */
export const parseTarget = (written: string): Target | undefined => {
  const text = written.trim()
  const url = text.replace(/^(webhook|slack):\s*(?=https?:)/i, "")
  if (isWebUrl(url)) return { kind: "webhook", url }
  const [, channel] = /^(?:slack:(?:\/\/)?\s*|(?=#))(#?[\p{L}\p{N}._-]{1,80})$/iu.exec(text) ?? []
  if (channel !== undefined) return { kind: "slack", channel }
  const [, address] = /^(?:(?:mailto|e-?mail):\s*)?([\w.+'-]+@[\p{L}\p{N}.-]+)$/iu.exec(text) ?? []
  return address === undefined ? undefined : { kind: "email", address }
}

/** Its receiver takes Slack's own format, and shows it in a channel. */
export const isSlackWebhook = (url: string): boolean => new URL(url).hostname === "hooks.slack.com"

/** Chat and mail, as opposed to a program's webhook. */
export const isReadByPeople = (written: string): boolean => {
  const target = parseTarget(written)
  return target !== undefined && (target.kind !== "webhook" || isSlackWebhook(target.url))
}

/** A URL may contain a comma or a semicolon, so those end a URL only when a space or another target follows. */
const piecesOf = (line: string): ReadonlyArray<string> =>
  line
    .replace(/(?<=^|[\s,;])(webhook|slack|mailto|e-?mail):\s+/gi, "$1:")
    .split(/\s+|[,;](?=\s|$|#|(?:https?|webhook|slack|mailto|e-?mail):)/i)
    .flatMap((piece) => (/^(?:\w+:)?https?:/i.test(piece) ? piece : piece.split(/[,;]/)))
    .filter((piece) => piece !== "")

/** The targets on one line, or undefined when a part of it is none. */
export const targetsIn = (line: string): ReadonlyArray<string> | undefined => {
  const pieces = piecesOf(line)
  if (pieces.length === 0 || pieces.some((piece) => parseTarget(piece) === undefined)) return undefined
  return pieces.length === 1 && parseTarget(line) !== undefined && !/[,;]\s*$/.test(line) ? [line.trim()] : pieces
}

export const whyNoTarget = (line: string): string => {
  const piece = piecesOf(line).find((part) => parseTarget(part) === undefined) ?? line
  const advice = /^[\w-]+(\.[\w-]+|:\d+)[^@]*$/.test(piece)
    ? "Begin a webhook's URL with https://"
    : "Write a webhook's URL, slack:#channel or an e-mail address"
  return `"${piece.slice(0, 100)}" is not a target. ${advice}`
}

/** The operator's permission for one organisation to post through the instance's Slack app. */
export interface SlackGrant {
  /** Its id or name. */
  readonly organization: string
  /** `*` is every channel. */
  readonly channel: string
}
