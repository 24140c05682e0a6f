export const formats = ["table", "json", "markdown", "sarif", "gitlab", "cyclonedx"] as const
export type Format = (typeof formats)[number]
