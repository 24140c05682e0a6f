export const approvalBuilds: ReadonlyArray<string> = [
  `ALTER TABLE approval ADD build_context jsonb NOT NULL DEFAULT '{}'`,
]
