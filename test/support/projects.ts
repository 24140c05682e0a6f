import { lines } from "./lockfiles.ts"

const packageJson = lines('{"name": "app",', '"dependencies": {"a": "^1"},', '"devDependencies": {"t": "^1"}}')

const classicYarn = lines(
  "# yarn lockfile v1",
  'a@^1:\n  version "1.0.0"\n  dependencies:\n    b "^1"',
  'b@^1, b@~1.0:\n  version "1.0.0"',
  't@^1:\n  version "1.0.0"\n  dependencies:\n    b "~1.0"',
)

const berry = (key, resolution, ...more) =>
  [`"${key}":`, "  version: 1.0.0", `  resolution: "${resolution}"`, ...more].join("\n")
const berryYarn = lines(
  "__metadata:\n  version: 8",
  berry("app@workspace:.", "app@workspace:.", '  dependencies:\n    a: "npm:^1"\n    t: "npm:^1"'),
  berry("a@npm:^1", "a@npm:1.0.0"),
  berry("t@npm:^1", "t@npm:1.0.0"),
  berry("t@patch:t@npm%3A^1#optional!builtin<compat/t>", "t@patch:t@npm%3A1.0.0#optional!builtin<compat/t>::hash=1"),
)

const crate = (name, ...more) => ["[[package]]", `name = "${name}"`, 'version = "1.0.0"', ...more].join("\n")
const fromCrates = 'source = "registry+https://crates.example"'
const fromPypi = 'source = { registry = "https://pypi.org/simple" }'

const poetryLock = (...marks) =>
  lines(
    crate("a", marks[0] ?? "", '[package.dependencies]\nB_b = ">=1"'),
    crate("b-b", marks[0] ?? ""),
    crate("server", marks[1] ?? ""),
    crate("t", marks[2] ?? ""),
    '[metadata]\ncontent-hash = "0"',
  )

const gemfileLock = lines(
  "GEM\n  specs:",
  "    a (1.0)\n      b (~> 1)\n    b (1.0)\n    b (1.0-java)\n    s (1.0)\n    t (1.0)\n    u (1.0)",
  "DEPENDENCIES\n  a (~> 1)\n  s\n  t\n  u",
)

/** As `[title, files with the lockfile first, "name directness scope [via] lines" for each package]`. */
export const projects = [
  [
    "npm, with a stale development mark",
    {
      "package-lock.json": lines(
        '{"lockfileVersion": 3, "packages": {"": {"name": "app", "version": "2.0.0", "devDependencies": {"a": "^1"}},',
        '"node_modules/a": {"version": "1.0.0", "dev": true, "integrity": "sha512-AA==", "license": "MIT"}}}',
      ),
      "package.json": lines("{", '"dependencies": {"a": "^1"}}'),
    },
    ["a direct prod [a@1.0.0] 2 package.json:2"],
  ],
  [
    "npm 6",
    {
      "package-lock.json": lines(
        '{"lockfileVersion": 1, "dependencies": {',
        '"a": {"version": "1.0.0", "requires": {"b": "^1"}},',
        '"b": {"version": "1.0.0"},',
        '"t": {"version": "1.0.0", "dev": true, "requires": {"b": "^2"}, "dependencies": {',
        '"b": {"version": "2.0.0", "dev": true}}}}}',
      ),
      "package.json": packageJson,
    },
    [
      "a direct prod [a@1.0.0] 2 package.json:2",
      "b indirect prod [a@1.0.0] 3",
      "t direct dev [t@1.0.0] 4 package.json:3",
      "b indirect dev [t@1.0.0] 5",
    ],
  ],
  [
    "pnpm 7",
    {
      "pnpm-lock.yaml": lines(
        "lockfileVersion: 5.4",
        "dependencies:\n  a: 1.0.0\ndevDependencies:\n  t: 1.0.0_a@1.0.0",
        "packages:\n  /a/1.0.0:\n    resolution: {integrity: x}",
        "  /real/2.0.0:\n    resolution: {integrity: x}",
        "  /t/1.0.0_a@1.0.0:\n    resolution: {integrity: x}\n    dependencies:\n      a: 1.0.0\n      b: /real/2.0.0",
      ),
      "package.json": packageJson,
    },
    [
      "a direct prod [a@1.0.0,t@1.0.0] 7 package.json:2",
      "real indirect dev [t@1.0.0] 9",
      "t direct dev [t@1.0.0] 11 package.json:3",
    ],
  ],
  ["Yarn 1 alone", { "yarn.lock": classicYarn }, ["a ? ? [] 2", "b ? ? [] 6", "t ? ? [] 8"]],
  [
    "Yarn 1 without the manifests of its workspaces",
    { "yarn.lock": classicYarn, "package.json": packageJson.replace("{", '{"workspaces": ["packages/*"],') },
    [
      "a direct prod [a@1.0.0] 2 package.json:2",
      "b indirect prod [a@1.0.0,t@1.0.0] 6",
      "t direct ? [t@1.0.0] 8 package.json:3",
    ],
  ],
  ["Yarn 4 alone", { "yarn.lock": berryYarn }, ["a direct ? [a@1.0.0] 9", "t direct ? [t@1.0.0] 12 15"]],
  [
    "Yarn 4, with a patch of its own",
    { "yarn.lock": berryYarn, "package.json": packageJson },
    ["a direct prod [a@1.0.0] 9 package.json:2", "t direct dev [t@1.0.0] 12 15 package.json:3"],
  ],
  [
    "Cargo alone",
    {
      "Cargo.lock": lines(
        crate("app", 'dependencies = ["a"]'),
        crate("a", fromCrates, 'dependencies = ["b"]'),
        crate("b", fromCrates),
      ),
    },
    ["a direct ? [a@1.0.0] 6", "b indirect ? [a@1.0.0] 11"],
  ],
  [
    "Poetry, with a group whose name does not tell",
    {
      "poetry.lock": poetryLock(),
      "pyproject.toml": lines(
        '[tool.poetry.dependencies]\npython = "^3"\nA = "^1"',
        '[tool.poetry.group.web.dependencies]\nserver = "^1"',
        '[tool.poetry.group.unit-tests.dependencies]\nt = { version = "^1" }',
      ),
    },
    [
      "a direct prod [a@1.0.0] 2 pyproject.toml:3",
      "b-b indirect prod [a@1.0.0] 8",
      "server direct ? [server@1.0.0] 12 pyproject.toml:5",
      "t direct dev [t@1.0.0] 16 pyproject.toml:7",
    ],
  ],
  [
    "Poetry 2 alone",
    { "poetry.lock": poetryLock('groups = ["main", "dev"]', 'groups = ["dev", "web"]', 'groups = ["dev"]') },
    ["a ? prod [] 2", "b-b ? prod [] 8", "server ? ? [] 12", "t ? dev [] 16"],
  ],
  [
    "uv, with an extra that only development asks for",
    {
      "uv.lock": lines(
        crate("app", 'source = { virtual = "." }', 'dependencies = [{ name = "a" }]'),
        '[package.dev-dependencies]\ndev = [{ name = "a", extra = ["cli"] }]',
        crate("a", fromPypi, '[package.optional-dependencies]\ncli = [{ name = "b" }]'),
        crate("b", fromPypi),
      ),
      "pyproject.toml": lines(
        '[project]\nname = "app"\ndependencies = ["a"]',
        '[dependency-groups]\ndev = [\n"a[cli]"]',
      ),
    },
    ["a direct prod [a@1.0.0] 9 pyproject.toml:3 pyproject.toml:6", "b indirect dev [a@1.0.0] 15"],
  ],
  [
    "Pipenv",
    {
      "Pipfile.lock": lines(
        '{"_meta": {}, "default": {',
        '"a": {"version": "==1"},\n"b": {"version": "==1"}}, "develop": {',
        '"b": {"version": "==1"},\n"t": {"version": "==1"}}}',
      ),
      Pipfile: lines('[packages]\nA = "*"\n[dev-packages]\nt = "*"'),
    },
    ["a direct prod [a@1] 2 Pipfile:2", "b indirect prod [] 3 4", "t direct dev [t@1] 5 Pipfile:4"],
  ],
  [
    "pip-compile",
    {
      "requirements.txt": lines(
        "# via nothing",
        "a[x]==1 \\\n    --hash=sha256:ab\n    # via\n    #   -c pins.txt\n    #   -r deploy/requirements.in",
        "b==1  # via a, c",
        "c==1\n    # via app (setup.py)",
      ),
      "requirements.in": "# The server\na[x]>=1\n",
    },
    ["a direct ? [a@1] 2 requirements.in:2", "b indirect ? [a@1,c@1] 7", "c direct ? [c@1] 8"],
  ],
  ["pip freeze", { "requirements.txt": "a==1\n\nb>=1\n" }, ["a ? ? [] 1", "b ? ? [] 3"]],
  [
    "Go",
    {
      "go.mod": lines(
        "module app\ngo 1.16\ntoolchain go1.22.1",
        "require (\n\tx.example/a v1.0.0\n\tx.example/b v1.0.0 // indirect\n)",
        "replace x.example/a => x.example/fork v2.0.0",
      ),
      "go.sum": lines("x.example/b v1.0.0 h1:a", "x.example/c v1.0.0 h1:a"),
    },
    [
      "x.example/fork direct ? [x.example/fork@2.0.0] 8 5",
      "x.example/b indirect ? [] 6",
      "x.example/c indirect ? [] go.sum:2",
      "stdlib direct prod [stdlib@1.22.1] 3",
    ],
  ],
  [
    "Bundler",
    {
      "Gemfile.lock": gemfileLock,
      Gemfile: lines(
        "group :development, :test do\n  if true\n    gem 't'\n  end\nend",
        'gem "a", "~> 1" # group: :test',
        "gem 's', groups: %i[test production]",
        "gem 'u', :group => :test, require: false",
      ),
    },
    [
      "a direct prod [a@1.0] 3 Gemfile:6",
      "b indirect prod [a@1.0] 5 6",
      "s direct prod [s@1.0] 7 Gemfile:7",
      "t direct dev [t@1.0] 8 Gemfile:3",
      "u direct dev [u@1.0] 9 Gemfile:8",
    ],
  ],
  [
    "Composer",
    {
      "composer.lock": lines(
        '{"packages": [',
        '{"name": "v/a", "version": "1.0", "require": {"v/part": "^1"}},',
        '{"name": "v/whole", "version": "1.0", "replace": {"v/part": "1.0"}}], "packages-dev": [',
        '{"name": "v/t", "version": "1.0"}]}',
      ),
      "composer.json": lines('{"require": {"V/A": "^1"},', '"require-dev": {"v/t": "^1"}}'),
    },
    [
      "v/a direct prod [v/a@1.0] 2 composer.json:1",
      "v/whole indirect prod [v/a@1.0] 3",
      "v/t direct dev [v/t@1.0] 4 composer.json:2",
    ],
  ],
  [
    "Gradle",
    {
      "gradle.lockfile": lines(
        "g:a:1=runtimeClasspath,testRuntimeClasspath",
        "g:s:1=testnetReleaseRuntimeClasspath,testCompileClasspath",
        "g:t:1=checkstyle,integrationTestRuntimeClasspath",
        "empty=",
      ),
      "build.gradle": lines(
        "dependencies {\n  // implementation 'g:s:1'\n  constraints {\n    implementation 'g:s:1'\n  }",
        "  implementation 'g:a:1'\n  testImplementation(libs.the.tool)\n}",
      ),
      "gradle/libs.versions.toml": '[libraries]\nthe-tool = "g:t:1"\n',
    },
    ["g:a direct prod [g:a@1] 1 build.gradle:6", "g:s ? ? [] 2", "g:t direct dev [g:t@1] 3 build.gradle:7"],
  ],
  [
    "CycloneDX in an attestation, with a lockfile between the root and its packages",
    {
      "bom.json": lines(
        '{"predicate": {"bomFormat": "CycloneDX", "metadata": {"component": {"bom-ref": "r", "name": "app"}},',
        '"components": [{"bom-ref": "l", "type": "application", "name": "yarn.lock"},',
        '{"bom-ref": "a", "purl": "pkg:npm/a@1.0.0"},',
        '{"bom-ref": "t", "purl": "pkg:npm/t@1.0.0", "scope": "required",',
        '"properties": [{"name": "cdx:npm:package:development", "value": "true"}]}],',
        '"dependencies": [{"ref": "r", "dependsOn": ["l"]}, {"ref": "l", "dependsOn": ["a", "t"]}]}}',
      ),
    },
    ["a direct prod [a@1.0.0] 3", "t direct dev [t@1.0.0] 4"],
  ],
  [
    "CycloneDX XML",
    {
      "bom.xml": lines(
        '<bom xmlns="http://cyclonedx.org/schema/bom/1.5">',
        '<metadata><component bom-ref="r"><name>app</name><version>2.0</version></component></metadata><components>',
        '<component bom-ref="a"><purl>pkg:npm/a@1.0.0?vcs_url=https://token@git.example/a</purl>',
        '<hashes><hash alg="SHA-256">ab</hash></hashes><licenses><license><id>MIT</id></license></licenses></component>',
        '<component bom-ref="b"><purl>pkg:npm/b@1.0.0</purl></component>',
        '<component bom-ref="t"><purl>pkg:npm/t@1.0.0</purl><scope>excluded</scope></component>',
        '</components><dependencies><dependency ref="r"><dependency ref="a"/><dependency ref="t"/></dependency>',
        `<dependency ref="a"><dependency ref="b"/></dependency></dependencies>${"<!-- -->".repeat(3000)}</bom>`,
      ),
    },
    ["a direct ? [a@1.0.0] 3", "b indirect ? [a@1.0.0] 5", "t direct dev [t@1.0.0] 6"],
  ],
  [
    "SPDX tag-value",
    {
      "app.spdx": lines(
        "SPDXVersion: SPDX-2.3\nPackageName: app\nSPDXID: SPDXRef-r\nPackageVersion: 2.0",
        "PackageName: a\nSPDXID: SPDXRef-a\nPackageChecksum: SHA256: ab\nPackageLicenseDeclared: MIT",
        "ExternalRef: PACKAGE-MANAGER purl pkg:npm/a@1.0.0?vcs_url=https://git.example/a",
        "FileName: ./a.js\nSPDXID: SPDXRef-file",
        "PackageName: t\nSPDXID: SPDXRef-t\nExternalRef: PACKAGE-MANAGER purl pkg:npm/t@1.0.0",
        "Relationship: SPDXRef-DOCUMENT DESCRIBES SPDXRef-r",
        "Relationship: SPDXRef-r DEPENDS_ON SPDXRef-a\nRelationship: SPDXRef-t DEV_DEPENDENCY_OF SPDXRef-r",
      ),
    },
    ["a direct prod [a@1.0.0] 5", "t direct dev [t@1.0.0] 12"],
  ],
]
