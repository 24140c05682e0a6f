export const journal: ReadonlyArray<string> = [
  // The entries of the local commands' journal that were taken up, so that none is taken up twice.
  `CREATE TABLE journal_entry (name text PRIMARY KEY, taken_at timestamptz NOT NULL DEFAULT now())`,
]
