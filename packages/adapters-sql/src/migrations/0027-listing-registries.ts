import { defaultUrl as npmDefault } from "registry-url"

export const listingRegistries: ReadonlyArray<string> = [
  // Rows did not say which registry gave them. They stay with the default ones, and any other is asked anew.
  "ALTER TABLE registry_listing ADD registry text",
  `UPDATE registry_listing
   SET registry = CASE ecosystem WHEN 'npm' THEN '${new URL(npmDefault).origin}' ELSE 'https://pypi.org/simple' END`,
  "ALTER TABLE registry_listing DROP CONSTRAINT registry_listing_pkey, ADD PRIMARY KEY (ecosystem, name, registry)",
]
