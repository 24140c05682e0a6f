import { json, lines } from "./lockfiles.ts"

const sbom = (purl) => json({ bomFormat: "CycloneDX", components: [{ name: "x", purl }] })
const pins = ["requirements.txt", "my-lib==1.5.0\n"]
/** A lockfile that has lost the package, and one that holds another version of it. */
const stale = [
  ["lib", "other"],
  ["1.5.0", "9.0.0"],
]
const gemfileLock = lines("GEM", "  remote: https://gems.example/", "  specs:", "    lib (1.5.0)")
const gradleLock = ["gradle.lockfile", lines("org.acme:lib:1.5.0=runtimeClasspath", "empty=")]

/** A small file of each kind that declares dependencies and has no reader, with the lockfile that covers it. */
export const manifests = [
  {
    path: "package.json",
    text: json({
      dependencies: { nick: "npm:lib@^1.2", fork: "acme/fork#main", own: "file:../own" },
      peerDependencies: { host: "*" },
    }),
    remedy: "npm install --package-lock-only",
    covered: [
      "package-lock.json",
      json({
        lockfileVersion: 3,
        packages: {
          "node_modules/nick": { name: "lib", version: "1.5.0" },
          "node_modules/fork": { name: "real", resolved: "git+https://git.example/fork.git" },
        },
      }),
    ],
    stale: [...stale, ["fork", "spoon"]],
  },
  {
    path: "bun.lockb",
    text: "#!/usr/bin/env bun\nbun-lockfile-format-v0\n\0\u0002",
    remedy: "bun install --save-text-lockfile",
    covered: ["bun.lock", '{"lockfileVersion": 1, "workspaces": {}, "packages": {"lib": ["lib@1.5.0"]}}'],
  },
  {
    path: "deno.jsonc",
    text: lines(
      "{",
      '  // "old": "npm:old@1",',
      '  "imports": { "nick": "npm:lib@^1.2/sub", "std": "jsr:@std/path@1" }',
      "}",
    ),
    remedy: "deno install",
    covered: ["deno.lock", json({ version: "5", npm: { "lib@1.5.0": {} } })],
    stale,
  },
  {
    path: "pubspec.yaml",
    text: lines("name: app", "dependencies:", "  lib: '>=1.2.0 <2.0.0'", "  flutter:", "    sdk: flutter"),
    remedy: "dart pub get",
    covered: [
      "pubspec.lock",
      lines("packages:", "  lib:", "    description: lib", "    source: hosted", '    version: "1.5.0"', "sdks: {}"),
    ],
    stale,
  },
  {
    path: "mix.exs",
    text: lines("defp deps do", '  [{:lib, "~> 0.9 or ~> 1.2"}, {:own, path: "own"}] # {:old, "~> 1.0"}', "end"),
    remedy: "mix deps.get",
    covered: ["mix.lock", lines('%{"lib": {:hex, :lib, "1.5.0", "00", [:mix], []}}')],
    stale,
  },
  {
    path: "Package.swift",
    text: '.package(url: "https://git.example/Acme/lib", exact: "1.5.0")',
    remedy: "swift package resolve",
    covered: [
      "Package.resolved",
      json({ pins: [{ location: "git@git.example:acme/lib.git", state: { version: "1.5.0" } }] }),
    ],
    stale,
  },
  { path: "rebar.lock", text: '[{<<"lib">>,{pkg,<<"lib">>,<<"1.5.0">>},0}].', remedy: "SBOM" },
  {
    path: "pyproject.toml",
    text: lines("[project]", 'name = "app"', "dependencies = [", '"My_Lib[x] >=1.2,<2",', "\"old; os_name=='nt'\"]"),
    remedy: "uv lock",
    covered: pins,
    stale,
  },
  {
    path: "pyproject.toml",
    text: lines("[tool.poetry.dependencies]", 'python = "^3.9"', 'my_lib = { version = "^1.2" }'),
    remedy: "poetry lock",
    covered: pins,
    stale,
  },
  { path: "Pipfile", text: lines("[packages]", 'my-lib = "~=1.2"'), remedy: "pipenv lock", covered: pins, stale },
  {
    path: "setup.py",
    text: lines("needs = [", "  'my-lib[x]<2', # why", "]", "setup(install_requires=needs)"),
    remedy: "pip-compile",
    covered: pins,
    stale,
  },
  {
    path: "setup.cfg",
    text: lines("[options]", "install_requires =", "    my-lib<2", "python_requires = >=3.9"),
    remedy: "pip-compile",
    covered: pins,
    stale,
  },
  { path: "requirements.in", text: lines("-c other.txt", "my-lib<2"), remedy: "pip-compile", covered: pins, stale },
  {
    path: "build.gradle.kts",
    text: lines("dependencies {", '  implementation("org.acme:lib:1.0")', "  testImplementation(libs.unit)", "}"),
    remedy: "--write-locks",
    covered: gradleLock,
    stale: stale.slice(0, 1),
  },
  {
    path: "gradle/dependency-locks/runtimeClasspath.lockfile",
    text: "org.acme:lib:1.5.0\n",
    remedy: "--write-locks",
    covered: gradleLock,
  },
  {
    path: "App.csproj",
    text:
      '<Project><ItemGroup><PackageReference Include="Acme.Lib" Version="1.5" /></ItemGroup>' +
      '<ItemGroup Condition="$(Old)"><PackageReference Include="Shim" /></ItemGroup></Project>',
    remedy: "dotnet restore",
    covered: [
      "packages.lock.json",
      json({ version: 1, dependencies: { net8: { "acme.lib": { resolved: "1.5.0" } } } }),
    ],
    stale,
  },
  {
    path: "Cargo.toml",
    text: lines("[target.'cfg(unix)'.dependencies]", 'nick = { package = "lib", version = "1.2" }'),
    remedy: "cargo generate-lockfile",
    covered: [
      "Cargo.lock",
      lines("[[package]]", 'name = "lib"', 'version = "1.5.0"', 'source = "registry+https://crates.example"'),
    ],
    stale,
  },
  {
    path: "Gemfile",
    text: lines("gem 'lib', '~> 1.2', require: false", "if ENV['DB']", "  gem 'pg'", "end"),
    remedy: "bundle lock",
    covered: ["Gemfile.lock", gemfileLock],
    stale,
  },
  {
    path: "app.gemspec",
    text: lines("Gem::Specification.new do |spec|", '  spec.add_dependency "lib", "< 2"', "end"),
    remedy: "bundle lock",
    covered: ["Gemfile.lock", gemfileLock],
    stale,
  },
  {
    path: "composer.json",
    text: json({ require: { php: ">=8", "acme/lib": "1.5.0", "psr/log-implementation": "*" } }),
    remedy: "composer update",
    covered: [
      "composer.lock",
      json({
        "content-hash": "0",
        packages: [{ name: "acme/lib", version: "v1.5.0", provide: { "psr/log-implementation": "1" } }],
      }),
    ],
    stale,
  },
  {
    path: "app.spdx.yaml",
    text: "referenceLocator: pkg:npm/lib@1.5.0",
    remedy: "JSON",
    covered: ["app.spdx.json", sbom("pkg:npm/lib@1.5.0")],
  },
  { path: "Gopkg.lock", text: lines("[[projects]]", 'name = "example.com/lib"'), remedy: "go mod init" },
  { path: "build.sbt", text: 'libraryDependencies += "org.acme" %% "lib" % "1.5.0"', remedy: "cdxgen" },
  { path: "environment.yml", text: lines("dependencies:", "  - lib=1.5"), remedy: "conda" },
]
