name: Check a Bartizan mod
description: Checks a pack's layout and rules, annotates what it finds, and runs its rule tests.

inputs:
  packs:
    description: The packs to stack, one to a line.
    default: .
  deny-warnings:
    description: Whether a warning fails the job.
    default: "true"
  format:
    description: Whether rule files must be laid out as `bartizan fmt` leaves them.
    default: "true"
  test:
    description: Whether to run the rule tests. They cannot run on a converted game's interface.
    default: "true"
  junit:
    description: A file to write the test results to, as JUnit XML.
    default: ""
  sarif:
    description: A file to write the findings to, as SARIF.
    default: ""

runs:
  using: composite
  steps:
    - id: source
      name: Fingerprint the engine's source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find . -type f -not -path './.git/*' -not -path './target/*' -print0 |
          LC_ALL=C sort -z | xargs -0 git hash-object | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/bartizan
        key: bartizan-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - name: Build the command
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
        rustup toolchain install "$rust" --profile minimal --no-self-update
        cargo "+$rust" install --path "$GITHUB_ACTION_PATH" --locked --no-default-features \
          --root "$RUNNER_TEMP/bartizan" --target-dir "$RUNNER_TEMP/bartizan-build"
    # Saved now, so that a mod with a mistake does not pay for the build twice.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/bartizan
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - name: Check and test
      shell: bash
      env:
        PACKS: ${{ inputs.packs }}
        DENY_WARNINGS: ${{ inputs.deny-warnings }}
        FORMAT: ${{ inputs.format }}
        TEST: ${{ inputs.test }}
        JUNIT: ${{ inputs.junit }}
        SARIF: ${{ inputs.sarif }}
      run: |
        echo "$RUNNER_TEMP/bartizan/bin" >> "$GITHUB_PATH"
        bartizan="$RUNNER_TEMP/bartizan/bin/bartizan"
        packs=()
        while IFS= read -r pack; do [ -z "$pack" ] || packs+=("$pack"); done <<< "$PACKS"
        deny=()
        [ "$DENY_WARNINGS" != true ] || deny=(--deny warnings)
        status=0
        "$bartizan" check --format github "${deny[@]}" -- "${packs[@]}" || status=1
        [ -z "$SARIF" ] || "$bartizan" check --format sarif -- "${packs[@]}" > "$SARIF" || status=1
        [ "$FORMAT" != true ] || "$bartizan" fmt --check -- "${packs[@]}" || status=1
        [ "$TEST" != true ] || "$bartizan" test ${JUNIT:+--junit "$JUNIT"} -- "${packs[@]}" || status=1
        exit "$status"
