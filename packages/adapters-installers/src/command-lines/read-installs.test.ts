import { expect, it } from "vitest"
import { readInstalls } from "./read-installs.ts"

const spell = ({ kind, ecosystem, name, range, path, lockfiles, folder }) =>
  ({
    package: `${ecosystem}:${name}${range && ` ${range}`}`,
    requirements: `-r ${folder}/${path}`,
    project: `${folder}/${lockfiles?.at(-1)}`,
    doubt: "?",
  })[kind]

it.each([
  ["npm i -D a@1.0.0 @s/b@^2 c@next", "npm:a 1.0.0, npm:@s/b ^2, npm:c next"],
  ["npm install nick@npm:real@1.0.0 2>&1 | tail -5", "npm:real 1.0.0"],
  ["npm -w web install a", "npm:a"],
  ["pnpm add -w a", "npm:a"],
  ["yarn global add a; bun add b", "npm:a, npm:b"],
  ["npx -y a@1 --flag b", "npm:a 1"],
  ["npx -p a --package=b run", "npm:a, npm:b"],
  ["pnpm dlx a && bunx b && npm exec -- c", "npm:a, npm:b, npm:c"],
  ["npm create vite@latest app; yarn create @s/x", "npm:create-vite latest, npm:@s/create-x"],
  ["cd web && npm ci", "web/package-lock.json"],
  ["yarn", "./yarn.lock"],
  ["sudo CI=1 /usr/bin/npm i \\\n  a", "npm:a"],
  ["# it's needed\nnpm i a\nnpm i b # why not", "npm:a, npm:b"],
  ["npm i user/repo#main && npm i a", "?, npm:a"],
  ["bash -lc 'cd x && pip install -r r.txt'", "-r x/r.txt"],
  ["python3 -m pip install -U 'A[x] >= 1, <2' b==1.0", "PyPI:A >=1,<2, PyPI:b ==1.0"],
  ["pip install a>=2", "PyPI:a"],
  ["uv add --group dev a; uv pip install b; uv tool install c@1.0", "PyPI:a, PyPI:b, PyPI:c ==1.0"],
  ["uvx --from a==1 cli; uv run --with b,c main.py", "PyPI:a ==1, PyPI:b, PyPI:c"],
  ["uv sync --locked", "./uv.lock"],
  ["poetry add a@^1.2 b@2.0 'c>=3' -G dev; poetry install", "PyPI:a >=1.2, PyPI:b ==2.0, PyPI:c >=3, ./poetry.lock"],
  ["pipenv install a==1; pdm add b", "PyPI:a ==1, PyPI:b"],
  ["go get -u a.example/b/c@v1.2.0", "Go:a.example/b v1.2.0, Go:a.example/b/c v1.2.0"],
  ["go install a.example/b@latest; go mod download", "Go:a.example/b latest, ./go.mod"],
  [
    "cargo add a@1.0.0 b@=2.0.0 -F x; cargo +nightly install c --version 3.0.0",
    "crates.io:a ^1.0.0, crates.io:b 2.0.0, crates.io:c 3.0.0",
  ],
  [
    "dotnet add app.csproj package A -v 1.0.0; dotnet package add B@2.0.0; dotnet tool install -g C",
    "NuGet:A 1.0.0, NuGet:B 2.0.0, NuGet:C",
  ],
  ["gem install a -v 1.0; bundle add b; composer require c/d:2.0.0", "RubyGems:a 1.0, RubyGems:b, Packagist:c/d 2.0.0"],
  ["mvn dependency:get -Dartifact=g:a:1.0", "Maven:g:a 1.0"],
  ["glacis run -- npm i a", ""],
  ["npm i a --@s:registry https://other.example", "npm:a, ?"],
  ["npm i a --registry https://other.example", "npm:a, ?"],
  ["PIP_INDEX_URL=https://other.example pip install a", "?, PyPI:a"],
  ...[
    "npm i $NAME",
    "npm i ./a.tgz",
    "npm update",
    "cargo update",
    "timeout 60 cargo add a",
    "conda install a",
    "glacis run --fail-open -- npm i a",
    "GLACIS_PROXY_FAIL_OPEN=true glacis run -- npm i a",
    "pip install -e .",
    "pip install git+https://git.example/a",
    "xargs npm install < list",
    "timeout 60 npm i a",
    "yarn workspace web add a",
    "uv run pip install a",
    'echo "$(npm i a)"',
    "echo `npm i a`",
    "echo 'npm i a' | sh",
    "sh <<< 'npm i a'",
    "eval 'pip install a'",
    "cat <<END\nit's\nEND\nnpm i a\necho 'done'",
  ].map((line) => [line, "?"]),
  ...[
    "ls -la",
    "go run .",
    "go install ./cmd/x",
    "cargo test",
    "dotnet add reference a",
    "npm test",
    "npm run build",
    "npm init -y",
    "yarn -v",
    "pip list",
    "git commit -m 'npm install a'",
  ].map((line) => [line, ""]),
])("reads %j as %j", (line, expected) =>
  expect(
    readInstalls(line)
      .installs.filter(({ implied }) => !implied)
      .map(spell)
      .join(", "),
  ).toBe(expected),
)

it.each([
  ["cd web && npm i a 2>&1", false],
  ["pip install 'a>=1'", false],
  ["npm i a && rm -r b", true],
  ["npm i a > .profile", true],
  ["npx rimraf src", true],
  ["NODE_OPTIONS=--require=./x npm i a", true],
  ["./npm i a", true],
])("knows whether %j does more than install", (line, more) => expect(readInstalls(line).doesMore).toBe(more))
