import { cveListFeed } from "../intel/cve/cve-list.feed.ts"
import { epssFeed } from "../intel/cve/epss.feed.ts"
import { kevFeed } from "../intel/cve/kev.feed.ts"
import { nvdFeed } from "../intel/cve/nvd.feed.ts"
import { exploitDbFeed } from "../intel/exploitation/exploitdb.feed.ts"
import { metasploitFeed } from "../intel/exploitation/metasploit.feed.ts"
import { mispFeeds } from "../intel/exploitation/misp.feed.ts"
import { nucleiFeed } from "../intel/exploitation/nuclei.feed.ts"
import { pocInGitHubFeed } from "../intel/exploitation/poc-in-github.feed.ts"
import { ransomwareMatrixFeed } from "../intel/exploitation/ransomware-matrix.feed.ts"
import { sightingsFeed } from "../intel/exploitation/sightings.feed.ts"
import { eolFeed } from "../intel/lifecycle/eol.feed.ts"
import { csafFeed } from "../intel/vendor-advisories/csaf.feed.ts"
import { msrcFeed } from "../intel/vendor-advisories/msrc.feed.ts"
import { attackFeed } from "../intel/weakness/attack.feed.ts"
import { capecFeed } from "../intel/weakness/capec.feed.ts"
import { cweFeed } from "../intel/weakness/cwe.feed.ts"
import { mappingsFeed } from "../intel/weakness/mappings.feed.ts"
import { osvFeeds } from "../packages/osv.feed.ts"
import type { Feed } from "./feed.ts"

/** In the order of a sync: what protects installs comes first. */
export const feeds: ReadonlyArray<Feed> = [
  ...osvFeeds,
  kevFeed,
  epssFeed,
  nvdFeed,
  eolFeed,
  cveListFeed,
  cweFeed,
  capecFeed,
  attackFeed,
  mappingsFeed,
  csafFeed,
  msrcFeed,
  metasploitFeed,
  exploitDbFeed,
  nucleiFeed,
  pocInGitHubFeed,
  ransomwareMatrixFeed,
  ...mispFeeds,
  sightingsFeed,
]
