export const reportHeadings: ReadonlyArray<string> = [
  // A list of reports reads the heading alone, which must not hold a report's gaps or its to-do list.
  `ALTER TABLE scan_report DROP COLUMN heading`,
  `ALTER TABLE scan_report ADD COLUMN heading jsonb
    GENERATED ALWAYS AS (report::jsonb - '{blocked_packages,warnings,unchecked,gaps,to_do}'::text[]) STORED`,
]
