import { type Indicator, type Signal, type SignalId, signalAt } from "../intel/malware/signals.ts"

/** What a language's reader finds in a file, in terms that all languages share. */
export interface Clue {
  readonly kind: "import" | "call" | "text" | "decoded_eval" | "environment_dump" | "mangled_names" | "unreadable"
  /** A module, a dotted callee, or a string literal. */
  readonly text: string
  readonly line: number
}

type Detector = readonly [id: SignalId, kind: Clue["kind"], pattern: RegExp]

const always = /^/

const detectors: ReadonlyArray<Detector> = [
  ["code_execution.process", "import", /^(node:)?child_process$|^(subprocess|pty)$/],
  ["code_execution.process", "call", /^os\.(system|popen|startfile|(exec|spawn)[lv]\w*)$/],
  ["code_execution.eval", "call", /^(eval|Function|builtins\.exec|vm\.runIn\w+)$/],
  ["code_execution.remote_shell", "text", /\b(curl|wget)\s[^|\n]{1,300}\|\s*(sudo\s+)?((ba|z)?sh|node|python3?)\b/],
  [
    "code_execution.remote_shell",
    "text",
    /\/dev\/tcp\/|\bnc(at)?\s[^\n]{0,80}-e\s|powershell[^\n]{0,80}\s-e(nc\w*)?\s/i,
  ],
  ["obfuscation.decoded_eval", "decoded_eval", always],
  ["obfuscation.mangled_names", "mangled_names", always],
  ["obfuscation.unreadable", "unreadable", always],
  ["network.client", "import", /^(node:)?(https?|net|tls|dgram|dns)$|^(axios|node-fetch|got|request|undici)$/],
  ["network.client", "import", /^(urllib\d?|requests|httpx|socket|smtplib|ftplib|http\.client)(\.|$)/],
  ["network.client", "call", /^((globalThis|window)\.)?fetch$/],
  ["network.client", "text", /(^|[\s;&|(])(curl|wget|nslookup|Invoke-WebRequest)\s/],
  ["credential_access.files", "text", /(^|[/\\])\.(npmrc|pypirc|netrc|git-credentials|ssh|aws|kube)($|[/\\\s)])/],
  [
    "credential_access.files",
    "text",
    /\/etc\/(passwd|shadow)\b|\bid_(rsa|ed25519)\b|Login Data$|wallet\.dat|Local Storage.leveldb/,
  ],
  ["credential_access.environment", "environment_dump", always],
  ["credential_access.environment", "text", /\$\((print)?env\b|(^|[;&]\s*)(print)?env\s*\|/],
  ["exfiltration.drop_site", "text", /discord(app)?\.com\/api\/webhooks|api\.telegram\.org\/bot|\bwebhook\.site\b/],
  [
    "exfiltration.drop_site",
    "text",
    /\b(oastify\.com|oast\.(fun|me|pro|live|site|online)|burpcollaborator\.net|interact\.sh)\b/,
  ],
  [
    "exfiltration.drop_site",
    "text",
    /\b(m\.pipedream\.net|requestbin\.\w+|canarytokens\.com|dnslog\.cn|ngrok(-free)?\.(io|app))\b/,
  ],
  [
    "persistence.startup",
    "text",
    /(^|\/)\.(bashrc|zshrc|bash_profile)\b|\bcrontab\b|LaunchAgents|CurrentVersion\\+Run|authorized_keys/,
  ],
  ["reconnaissance.host", "call", /(^|\.)(hostname|userInfo|networkInterfaces|gethostname|getuser|getlogin)$/],
  ["reconnaissance.host", "text", /(^|[;&(`]\s*)(whoami|ifconfig|ipconfig)\b|[(`]hostname[)`]/],
  [
    "destructive.wipe",
    "text",
    /\brm\s+-\w*[rR]\w*\s+(--no-preserve-root\s+)?(\/|~|\$HOME)\/?\*?(\s|$)|\bmkfs\.\w+\s+\/dev\//,
  ],
]

/** Longer strings are data, and patterns over them would be slow. */
const longestText = 4096

const isPublicAddress = (host: string): boolean =>
  /^\d+\.\d+\.\d+\.\d+$/.test(host) && !/^(0|10|127|169\.254|172\.(1[6-9]|2\d|3[01])|192\.168|255)\./.test(host)

const indicatorsIn = (text: string): ReadonlyArray<Pick<Indicator, "type" | "value">> => {
  if (isPublicAddress(text)) return [{ type: "ip", value: text }]
  return [...text.matchAll(/\bhttps?:\/\/([\w-]+\.[\w.-]+)[^\s"'`<>)]*/g)].flatMap(([url, host = ""]) => [
    { type: "url", value: url },
    { type: isPublicAddress(host) ? "ip" : "domain", value: host.toLowerCase() },
  ])
}

/** Enough places to tell whether two signals of a large bundle stand close together. */
const placesPerSignal = 20

export const detect = (
  file: string,
  atInstall: boolean,
  clues: Iterable<Clue>,
): { readonly signals: ReadonlyArray<Signal>; readonly indicators: ReadonlyArray<Indicator> } => {
  const places = new Map<SignalId, Set<number>>()
  const indicators = new Map<string, Indicator>()
  const note = (id: SignalId, line: number): void => {
    const lines = places.get(id) ?? new Set()
    if (lines.size < placesPerSignal) places.set(id, lines.add(line))
  }
  for (const { kind, text: whole, line } of clues) {
    const text = whole.slice(0, longestText)
    for (const [id, wanted, pattern] of detectors) if (wanted === kind && pattern.test(text)) note(id, line)
    for (const found of kind === "text" ? indicatorsIn(text) : []) {
      if (!indicators.has(found.value)) indicators.set(found.value, { ...found, file, line, at_install: atInstall })
      // A bare dotted quad may be a version or an object identifier; inside a URL it is an address.
      if (found.type === "ip" && found.value !== text) note("network.raw_address", line)
    }
  }
  return {
    signals: [...places].flatMap(([id, lines]) => [...lines].map((line) => signalAt(id, file, line, atInstall))),
    indicators: [...indicators.values()],
  }
}
