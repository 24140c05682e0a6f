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
  format:
    description: table, json, sarif or cyclonedx
    default: table
  output:
    description: A file for the report, instead of the log
  allow-stale:
    description: Pass on sample or stale data
    default: "false"
  allow-unchecked:
    description: Pass when some dependencies could not be checked
    default: "false"
  fail-open:
    description: Pass when the server is down
    default: "false"
outputs:
  exit-code:
    description: 0 passed, 1 blocked, 78 needs approval, 2 could not run, 3 not conclusive
    value: ${{ steps.scan.outputs.exit-code }}
runs:
  using: composite
  steps:
    - name: Build Glacis
      shell: bash
      working-directory: ${{ github.action_path }}
      run: node scripts/ready.js
    # Inputs reach the shell through variables alone, so that a branch or file name can never run as code.
    - name: Scan
      id: scan
      shell: bash
      env:
        API_URL: ${{ inputs.api-url }}
        API_KEY: ${{ inputs.api-key }}
        PATHS: ${{ inputs.paths }}
        EXCLUDE: ${{ inputs.exclude }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASELINE: ${{ inputs.baseline }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
        ALLOW_STALE: ${{ inputs.allow-stale }}
        ALLOW_UNCHECKED: ${{ inputs.allow-unchecked }}
        FAIL_OPEN: ${{ inputs.fail-open }}
      run: |
        export GLACIS_API_URL="${API_URL:-$GLACIS_API_URL}" GLACIS_API_KEY="${API_KEY:-$GLACIS_API_KEY}"
        args=("--format=$FORMAT")
        read -ra levels <<< "${FAIL_ON//[,$'\n']/ }"
        for level in "${levels[@]}"; do args+=("--fail-on=$level"); done
        if [ -n "$BASELINE" ]; then args+=("--baseline=$BASELINE"); fi
        if [ "$ALLOW_STALE" = true ]; then args+=(--allow-stale); fi
        if [ "$ALLOW_UNCHECKED" = true ]; then args+=(--allow-unchecked); fi
        if [ "$FAIL_OPEN" = true ]; then args+=(--fail-open); fi
        while read -r line; do if [ -n "$line" ]; then args+=("--exclude=$line"); fi; done <<< "$EXCLUDE"
        args+=(--)
        while read -r path; do if [ -n "$path" ]; then args+=("$path"); fi; done <<< "$PATHS"

        scan() { node "$GITHUB_ACTION_PATH/dist/glacis.js" scan "${args[@]}"; }
        # The report quotes package names, which the runner must not take for workflow commands.
        token=$(node -p 'crypto.randomUUID()')
        echo "::stop-commands::$token"
        code=0
        if [ -n "$OUTPUT" ]; then { scan > "$OUTPUT"; } 2>&1 || code=$?; else scan 2>&1 || code=$?; fi
        echo "::$token::"
        echo "exit-code=$code" >> "$GITHUB_OUTPUT"
        exit "$code"
