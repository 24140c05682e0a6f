import type { Environment } from "@glacis/domain/kernel/environment"
import { escapeUTF8 } from "entities"

export type UnitKind = "systemd" | "launchd"

/** A service starts without the shell's variables. Keys and tokens are not among these. */
const carried =
  /^(GLACIS_(CONFIG|DATA_DIR|API_URL|OFFLINE|PRIVATE_PACKAGES|(NPM|PYPI)_UPSTREAM)|XDG_(CONFIG|DATA)_HOME|NODE_EXTRA_CA_CERTS|(HTTPS?|ALL|NO)_PROXY)$/i

type Variables = ReadonlyArray<readonly [string, string]>

/** systemd reads C's escapes, and expands `%` everywhere. */
const quoted = (word: string): string => JSON.stringify(word).replaceAll("%", "%%")

const systemd = (command: ReadonlyArray<string>, variables: Variables): ReadonlyArray<string> => [
  "[Unit]",
  "Description=Glacis package firewall",
  "",
  "[Service]",
  `ExecStart=${command.map((word) => quoted(word).replaceAll("$", () => "$$")).join(" ")}`,
  ...variables.map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`),
  "Restart=always",
  "RestartSec=5",
  "",
  "[Install]",
  "WantedBy=default.target",
]

const string = (text: string): string => `<string>${escapeUTF8(text)}</string>`

const launchd = (command: ReadonlyArray<string>, variables: Variables): ReadonlyArray<string> => [
  '<?xml version="1.0" encoding="UTF-8"?>',
  '<plist version="1.0"><dict>',
  `  <key>Label</key>${string("glacis")}`,
  `  <key>ProgramArguments</key><array>${command.map(string).join("")}</array>`,
  "  <key>EnvironmentVariables</key><dict>",
  ...variables.map(([name, value]) => `    <key>${name}</key>${string(value)}`),
  "  </dict>",
  "  <key>KeepAlive</key><true/>",
  "</dict></plist>",
]

export const unitFor = (kind: UnitKind, command: ReadonlyArray<string>, environment: Environment): string => {
  const variables = Object.entries(environment).flatMap(([name, value]) =>
    value && carried.test(name) ? [[name, value] as const] : [],
  )
  return { systemd, launchd }[kind](command, variables).join("\n")
}

export const serviceSteps: Readonly<Record<UnitKind, { readonly start: string; readonly stop: string }>> = {
  systemd: {
    start: "Save this unit as ~/.config/systemd/user/glacis.service, and run: systemctl --user enable --now glacis",
    stop: "systemctl --user disable --now glacis",
  },
  launchd: {
    start:
      "Save this as ~/Library/LaunchAgents/glacis.plist, and run: launchctl load -w ~/Library/LaunchAgents/glacis.plist",
    stop: "launchctl unload -w ~/Library/LaunchAgents/glacis.plist",
  },
}
