export const acceptance: ReadonlyArray<string> = [
  // What an allow accepts. One from before this column has null, and accepts what is dated before its creation.
  `ALTER TABLE allowlist_entry ADD accepted jsonb`,
]
