name: Scenes

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    # Pixels can depend on the version of Mesa, so keep this to the system that makes the baselines.
    container: @IMAGE@
    steps:
      - name: Install the libraries
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends ca-certificates git @PACKAGES@
        env:
          DEBIAN_FRONTEND: noninteractive
      - uses: actions/checkout@v6
        with: { fetch-depth: 2, persist-credentials: false }
@INSTALL@
      - name: Test the scenes
        run: |
          rubble test scenes --out out/report
      # A pull request that updates its baselines passes its tests, so someone has to look at this page.
      - name: Show the baselines that this pull request changes
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: |
          # The checkout belongs to a user outside the container.
          git config --global --add safe.directory "$PWD"
          # It is the pull request merged into its base, so the base is its first parent.
          git worktree add -q --detach out/base HEAD^1
          if [ -d out/base/scenes ]; then base=out/base/scenes; else base=$(mktemp -d); fi
          rubble review "$base" scenes --out out/review || test $? = 1
      # This fails on a scene that is over its budget, or that a pull request makes slower. To allow a
      # slowdown, name the scene with --accept.
      - name: Time the scenes
        if: ${{ !cancelled() }}
        run: |
          if [ -d out/base/scenes ]; then set -- --against-scenes out/base/scenes; fi
          rubble bench scenes "$@" --no-render --out out/bench
      - name: Write the summary
        if: ${{ !cancelled() }}
        run: |
          for folder in out/report out/review out/bench; do
            if [ -f "$folder/summary.md" ]; then cat "$folder/summary.md" && echo; fi
          done >> "$GITHUB_STEP_SUMMARY"
      # To accept what changed, download this and give its folder to `rubble approve`.
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with: { name: report, path: out/report }
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        with: { name: baseline-review, path: out/review }
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with: { name: bench, path: out/bench }
