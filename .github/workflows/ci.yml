name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true
jobs:
  ci:
    runs-on: ubuntu-24.04
    # Debian, since the script installs Debian's Chromium, PgBouncer, nginx and Squid. A full-disk test mounts a tmpfs.
    container:
      image: node:20-bookworm
      options: --init --cap-add SYS_ADMIN --security-opt apparmor=unconfined --shm-size 1g
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global --add safe.directory '*' && npm install --global npm@11
      # The real feeds and lockfiles are not in the repository.
      - run: .ci/run --without-corpus
