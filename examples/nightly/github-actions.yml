# Copy to .github/workflows/levels.yml in a repository that has a recipe.toml, and set three repository variables:
# LEVELS_BUCKET, AWS_REGION, and AWS_ROLE, a role that trusts the repository through OIDC and allows sessions of six hours.
# For another S3 server, drop the two credentials steps, and put AWS_ENDPOINT_URL and the keys under env.
#
# Four shards write to s3://BUCKET/runs/DATE, and merge finishes the run there. "Re-run failed jobs" resumes.
name: Nightly levels
on:
  schedule:
    - cron: "17 2 * * *" # GitHub delays or drops some of the runs that are due on the hour
  workflow_dispatch:

permissions:
  contents: read
  id-token: write

env:
  # Pin a release here: every shard and the merge must be the same version.
  PUZZLEMILL: github.com/puzzlemill/puzzlemill/cmd/puzzlemill@latest
  RUNS: s3://${{ vars.LEVELS_BUCKET }}/runs

jobs:
  # The date is taken once, so that a shard that starts after midnight has the same seed.
  night:
    runs-on: ubuntu-latest
    outputs:
      date: ${{ steps.now.outputs.date }}
    steps:
      - id: now
        run: echo "date=$(date +%F)" >> "$GITHUB_OUTPUT"

  shard:
    needs: night
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false # the other shards' work is kept
      matrix:
        shard: [0, 1, 2, 3]
    env:
      NIGHT: ${{ needs.night.outputs.date }}
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with: { go-version: stable, cache: false }
      - run: go install "$PUZZLEMILL"
      - uses: aws-actions/configure-aws-credentials@v6
        with:
          role-to-assume: ${{ vars.AWS_ROLE }}
          aws-region: ${{ vars.AWS_REGION }}
          role-duration-seconds: 21600 # as long as a job may run
      - run: puzzlemill run recipe.toml --seed "$NIGHT" --shard "$SHARD/4" -o "$RUNS/$NIGHT"

  merge:
    needs: [night, shard]
    runs-on: ubuntu-latest
    env:
      NIGHT: ${{ needs.night.outputs.date }}
    steps:
      - uses: actions/setup-go@v7
        with: { go-version: stable, cache: false }
      - run: go install "$PUZZLEMILL"
      - uses: aws-actions/configure-aws-credentials@v6
        with:
          role-to-assume: ${{ vars.AWS_ROLE }}
          aws-region: ${{ vars.AWS_REGION }}
      - run: puzzlemill merge "$RUNS/$NIGHT" -o "$RUNS/$NIGHT"
      # Exit code 3, a check that did not hold, still leaves a report worth reading.
      - if: ${{ !cancelled() }}
        run: aws s3 cp "$RUNS/$NIGHT/summary.md" - >> "$GITHUB_STEP_SUMMARY"
