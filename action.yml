name: whymark
description: Grade the repository with whymark, with annotations and a job summary

inputs:
  spec:
    description: A bundled assignment, a spec file, or a folder with a whymark.toml
    default: whymark.toml
  path:
    description: The submission
    default: .
  min-score:
    description: Pass at this score. Without it, every point that can be assessed is needed
    default: ""

outputs:
  score:
    description: The score, or nothing when the work could not be graded
    value: ${{ steps.check.outputs.score }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.lock src specs fixtures -type f -print0 | sort -z | xargs -0 cat | git hash-object --stdin)
        echo "digest=$digest" >>"$GITHUB_OUTPUT"
    - id: built
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/whymark
        key: whymark-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.built.outputs.cache-hit != 'true'
      shell: bash
      # The checkout is the student's, and Cargo would obey a configuration file in it.
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path . --root "$RUNNER_TEMP/whymark"
    # Saved at once, since a job that loses points fails and would save nothing at its end.
    - if: steps.built.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/whymark
        key: ${{ steps.built.outputs.cache-primary-key }}
    - id: check
      shell: bash
      env:
        SPEC: ${{ inputs.spec }}
        SUBMISSION: ${{ inputs.path }}
        MIN_SCORE: ${{ inputs.min-score }}
      run: |
        report="$RUNNER_TEMP/whymark-report.json"
        rm -f "$report"
        status=0
        "$RUNNER_TEMP/whymark/bin/whymark" check "$SPEC" "$SUBMISSION" --format github \
          --report "json=$report" ${MIN_SCORE:+--min-score "$MIN_SCORE"} || status=$?
        if [[ -f $report ]]; then
          echo "score=$(sed -n 's/^  "score": \([0-9.]*\),$/\1/p' "$report")" >>"$GITHUB_OUTPUT"
        fi
        exit "$status"
