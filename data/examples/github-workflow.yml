# Gates each pull request against its base branch's cards. Copy it to .github/workflows/, and keep
# results/ out of git.
name: character
on:
  pull_request:
  # Pull requests share only the caches of their base branch. This run pays for the baseline once.
  push:
    branches: [main]
jobs:
  gate:
    runs-on: ubuntu-latest
    env:
      OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
    steps:
      # For a pull request this is its merge into the base branch, whose first parent is the base.
      - uses: actions/checkout@v4
        with: {fetch-depth: 2}
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - id: install
        run: pip install ./vendor/rolecall   # or the git URL of your copy
      - uses: actions/cache/restore@v4
        with: {path: results, key: rolecall-, restore-keys: rolecall-}

      - name: Go to the base branch
        if: github.event_name == 'pull_request'
        run: git checkout --quiet --detach HEAD^1
      - name: Run the baseline
        run: |
          rolecall run rolecall.yaml --against none
          rolecall query "select run from runs" --format csv > "$RUNNER_TEMP/baseline.csv"
          echo "BASELINE=$(tail -n 1 "$RUNNER_TEMP/baseline.csv")" >> "$GITHUB_ENV"
      - name: Run the pull request
        if: github.event_name == 'pull_request'
        run: |
          git checkout --quiet --detach "$GITHUB_SHA"
          rolecall run rolecall.yaml --against "$BASELINE"

      - uses: actions/cache/save@v4
        if: always()
        with: {path: results, key: "rolecall-${{ github.run_id }}-${{ github.run_attempt }}"}

      # A new or renamed card is inconclusive, and stops here until someone has read the summary.
      # With judges, add the --margin that `rolecall plan` says your config can pass.
      - name: Compare
        if: github.event_name == 'pull_request'
        run: rolecall compare --against "$BASELINE" --format markdown >> "$GITHUB_STEP_SUMMARY"
