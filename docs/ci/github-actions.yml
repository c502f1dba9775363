# Save as .github/workflows/scenes.yml.
name: Scenes

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  RUBBLE_SOURCE: .      # Where Rubble's source is in the repository, such as a submodule.
  SCENES: scenes

jobs:
  test:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with: { submodules: true }
      - name: Build Rubble
        run: |
          "$RUBBLE_SOURCE/.ci/install" build render
          make -C "$RUBBLE_SOURCE"
          realpath "$RUBBLE_SOURCE/build" >> "$GITHUB_PATH"
      - name: Test this shard
        # A failed scene is left for the merge to report, so that it is annotated once.
        run: GITHUB_ACTIONS='' rubble test "$SCENES" --shard "$SHARD/$SHARDS" --out "out/shards/$SHARD" || test $? = 1
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
      # The shard's folder is inside the artifact, since a lone artifact is downloaded without one of its own.
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: out/shards

  # Make this a required check: it also fails when a shard is missing.
  verdict:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with: { submodules: true }
      - name: Build Rubble
        run: |
          "$RUBBLE_SOURCE/.ci/install" build
          make -C "$RUBBLE_SOURCE"
          realpath "$RUBBLE_SOURCE/build" >> "$GITHUB_PATH"
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
          path: out/shards
      - name: Merge the shards
        run: rubble merge out/shards/* --out out/report
      - name: Write the summary
        if: ${{ !cancelled() }}
        run: cat out/report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with: { name: report, path: out/report }

  # Make this a required check too. It fails on a scene that is over its budget, or that a pull request makes slower.
  compare:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with: { submodules: true, fetch-depth: 2 }
      - name: Find the base of this pull request
        id: base
        if: ${{ github.event_name == 'pull_request' }}
        # The checkout is the pull request merged into its base, so the base is its first parent.
        run: |
          commit=$(git rev-parse HEAD^1)
          echo "commit=$commit" >> "$GITHUB_OUTPUT"
      - uses: actions/checkout@v6
        if: ${{ github.event_name == 'pull_request' }}
        with:
          ref: ${{ steps.base.outputs.commit }}
          path: out/base
          submodules: true
      - name: Build Rubble
        run: |
          "$RUBBLE_SOURCE/.ci/install" build
          make -C "$RUBBLE_SOURCE"
          realpath "$RUBBLE_SOURCE/build" >> "$GITHUB_PATH"
      # A pull request that updates its baselines passes its tests, so someone has to look at this page.
      - name: Show the baselines that this pull request changes
        if: ${{ github.event_name == 'pull_request' }}
        run: |
          if [ -d "out/base/$SCENES" ]; then base=out/base/$SCENES; else base=$(mktemp -d); fi
          rubble review "$base" "$SCENES" --out out/review || test $? = 1
      - name: Time the scenes
        run: |
          if [ -d "out/base/$SCENES" ]; then
            make -C "out/base/$RUBBLE_SOURCE"
            set -- --against "out/base/$RUBBLE_SOURCE/build/rubble" --against-scenes "out/base/$SCENES"
          fi
          rubble bench "$SCENES" "$@" --no-render --out out/bench
      - name: Write the summary
        if: ${{ !cancelled() }}
        run: |
          for folder in out/review out/bench; do
            if [ -f "$folder/summary.md" ]; then cat "$folder/summary.md" && echo; fi
          done >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        with: { name: baseline-review, path: out/review }
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with: { name: bench, path: out/bench }
