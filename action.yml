name: Glacis
description: Judge a project's lockfiles by your package firewall's rules
inputs:
  api-url:
    description: The Glacis server. Without it, the job fetches the feeds that it needs and uses the starter rules
  api-key:
    description: A firewall key for that server
  paths:
    description: Lockfiles, SBOMs or folders, one on each line
    default: .
  exclude:
    description: What to leave out of those folders, as lines of a .glacisignore
  fail-on:
    description: Also fail on "warn", "unchecked", or both, separated by a comma
  baseline:
    description: An earlier JSON report or lockfile. Only what is new fails, and malware
  baseline-ref:
    description: The same for the files of a git ref that the job has fetched, such as origin/main
  format:
    description: table, json, markdown, sarif, gitlab or cyclonedx
    default: table
  output:
    description: A file for the report, instead of the log. Further reports as format=file, one on each line
  summary:
    description: Write the report to the job's summary
    default: "true"
  allow-stale:
    description: Pass on sample or stale data
    default: "false"
  allow-unchecked:
    description: Pass when some dependencies could not be checked
    default: "false"
  fail-open:
    description: Pass when the server is down
    default: "false"
  release:
    description: The URL or path of a tarball that `npm pack` made of Glacis. By default, the action packs its own sources once
  release-sha256:
    description: The SHA-256 of that tarball. A URL needs it
outputs:
  exit-code:
    description: 0 passed, 1 blocked, 78 needs approval, 2 could not run, 3 not conclusive
    value: ${{ steps.scan.outputs.exit-code }}
runs:
  using: composite
  steps:
    - name: Locate the release
      id: release
      shell: bash
      env:
        RELEASE: ${{ inputs.release }}
        RELEASE_SHA256: ${{ inputs.release-sha256 }}
      run: node "$GITHUB_ACTION_PATH/scripts/action/release.js" locate
    - name: Restore it from the cache
      id: cache
      if: steps.release.outputs.installed != 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.release.outputs.folder }}
        key: ${{ steps.release.outputs.key }}
    - name: Install it
      if: steps.release.outputs.installed != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        RELEASE: ${{ inputs.release }}
        RELEASE_SHA256: ${{ inputs.release-sha256 }}
        FOLDER: ${{ steps.release.outputs.folder }}
      run: node "$GITHUB_ACTION_PATH/scripts/action/release.js" install
    # Before the scan, since a job that fails would save nothing at its end.
    - name: Save it in the cache
      if: steps.release.outputs.installed != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.release.outputs.folder }}
        key: ${{ steps.release.outputs.key }}
    # Inputs reach the shell through variables alone, so that a branch or file name can never run as code.
    - name: Scan
      id: scan
      shell: bash
      env:
        FOLDER: ${{ steps.release.outputs.folder }}
        API_URL: ${{ inputs.api-url }}
        API_KEY: ${{ inputs.api-key }}
        PATHS: ${{ inputs.paths }}
        EXCLUDE: ${{ inputs.exclude }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASELINE: ${{ inputs.baseline }}
        BASELINE_REF: ${{ inputs.baseline-ref }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
        SUMMARY: ${{ inputs.summary }}
        ALLOW_STALE: ${{ inputs.allow-stale }}
        ALLOW_UNCHECKED: ${{ inputs.allow-unchecked }}
        FAIL_OPEN: ${{ inputs.fail-open }}
      run: |
        export GLACIS_API_URL="${API_URL:-$GLACIS_API_URL}" GLACIS_API_KEY="${API_KEY:-$GLACIS_API_KEY}"
        args=("--format=$FORMAT")
        read -ra levels <<< "${FAIL_ON//[,$'\n']/ }"
        for level in "${levels[@]}"; do args+=("--fail-on=$level"); done
        if [ -n "$BASELINE" ]; then args+=("--baseline=$BASELINE"); fi
        if [ -n "$BASELINE_REF" ]; then args+=("--baseline-ref=$BASELINE_REF"); fi
        while read -r line; do if [ -n "$line" ]; then args+=("--output=$line"); fi; done <<< "$OUTPUT"
        if [ "$SUMMARY" = true ]; then args+=("--output=markdown=$GITHUB_STEP_SUMMARY"); fi
        if [ "$ALLOW_STALE" = true ]; then args+=(--allow-stale); fi
        if [ "$ALLOW_UNCHECKED" = true ]; then args+=(--allow-unchecked); fi
        if [ "$FAIL_OPEN" = true ]; then args+=(--fail-open); fi
        while read -r line; do if [ -n "$line" ]; then args+=("--exclude=$line"); fi; done <<< "$EXCLUDE"
        args+=(--)
        while read -r path; do if [ -n "$path" ]; then args+=("$path"); fi; done <<< "$PATHS"

        # The report quotes package names, which the runner must not take for workflow commands.
        token=$(node -p 'crypto.randomUUID()')
        echo "::stop-commands::$token"
        code=0
        node "$FOLDER/dist/glacis.js" scan "${args[@]}" 2>&1 || code=$?
        echo "::$token::"
        echo "exit-code=$code" >> "$GITHUB_OUTPUT"
        exit "$code"
