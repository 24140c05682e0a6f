const hasKey = (pattern: string): string =>
  `EXISTS (SELECT 1 FROM jsonb_array_elements(cursor) AS entry WHERE entry->>0 ~ '${pattern}')`

const tookFiles = hasKey("^(folder$|loaded:)")
const wasFetched = hasKey("^(?!folder$|loaded:|snapshot:)")
const snapshotTime = `(SELECT to_timestamp((entry->>1)::float8 / 1000)
  FROM jsonb_array_elements(cursor) AS entry WHERE entry->>0 = 'snapshot:synced')`

/** Every archive of 128 KiB or more, as all of OSV's are, left its date in the cursor. */
const archiveDate = `(SELECT max(split_part(entry->>1, ' ', 3)::timestamptz) FROM jsonb_array_elements(cursor) AS entry
  WHERE entry->>0 ~* '^loaded:.*[.]zip$' AND split_part(entry->>1, ' ', 3) <> '')`

/** The time of a fetch that files followed is lost. The newest records may be single ones, but hardly a hundred. */
const fetchedDate = `(SELECT min(modified) FROM (
  SELECT modified FROM advisory WHERE modified <= source.succeeded_at
    AND EXISTS (SELECT 1 FROM unnest(ecosystems) AS ecosystem WHERE 'osv-' || lower(ecosystem) = source.name)
  ORDER BY modified DESC LIMIT 100) AS newest)`

/** A load of files used to count as a sync at that moment, and so did a single OSV record. */
export const dataAges: ReadonlyArray<string> = [
  `ALTER TABLE source ADD from_files boolean NOT NULL DEFAULT false, ADD failing_since timestamptz,
     ADD reported_trouble text`,
  `ALTER TABLE advisory ADD own boolean NOT NULL DEFAULT false`,
  `CREATE INDEX ON advisory (id) WHERE own`,

  `UPDATE source SET failing_since = attempted_at WHERE error IS NOT NULL`,
  `UPDATE source SET from_files = true WHERE name NOT LIKE 'derived:%' AND succeeded_at IS NOT NULL
     AND NOT ${wasFetched} AND (cursor <> '[]' OR name LIKE 'osv-%')`,
  `UPDATE source SET succeeded_at = least(succeeded_at, greatest(data_date, ${snapshotTime}))
   WHERE name NOT LIKE 'osv-%' AND succeeded_at IS NOT NULL AND ${tookFiles}`,
  `UPDATE source SET (succeeded_at, data_date) = (
     SELECT CASE WHEN known IS NOT NULL THEN least(known, succeeded_at) END,
       CASE WHEN known IS NOT NULL THEN least(known, data_date) END
     FROM greatest(${archiveDate}, ${snapshotTime}, CASE WHEN ${wasFetched} THEN ${fetchedDate} END) AS known)
   WHERE name LIKE 'osv-%' AND succeeded_at IS NOT NULL AND (${tookFiles} OR cursor = '[]')`,

  // Files are read again, and what the upstream next turns out to lack is kept as the operator's.
  `UPDATE source SET cursor = '[["origins:unknown", ""]]' || coalesce((
     SELECT jsonb_agg(entry) FROM jsonb_array_elements(cursor) AS entry
     WHERE entry->>0 = 'snapshot:synced'), '[]')
   WHERE name LIKE 'osv-%' AND records > 0 AND (${tookFiles} OR cursor = '[]')`,
]
