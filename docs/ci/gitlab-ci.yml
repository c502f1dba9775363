# Save as .gitlab-ci.yml.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

variables:
  RUBBLE_SOURCE: .      # Where Rubble's source is in the repository, such as a submodule.
  SCENES: scenes
  GIT_SUBMODULE_STRATEGY: normal

stages: [test, report]

default:
  image: buildpack-deps:bookworm-scm
  before_script:
    - '"$RUBBLE_SOURCE/.ci/install" build render'
    - make -C "$RUBBLE_SOURCE"
    - export PATH="$(realpath "$RUBBLE_SOURCE/build"):$PATH"

scenes:
  stage: test
  parallel: 4
  script:
    - rubble test "$SCENES" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "out/shards/$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [out/shards/]
    expire_in: 1 day

verdict:
  stage: report
  when: always
  script:
    - rubble merge out/shards/* --out out/report
  artifacts:
    when: always
    expose_as: Scene report
    paths: [out/report/]
    reports:
      junit: out/report/junit.xml

# It fails on a scene that is over its budget, or that a merge request makes slower.
compare:
  stage: report
  needs: []
  script:
    - |
      if [ -n "$CI_MERGE_REQUEST_DIFF_BASE_SHA" ]; then
        git fetch --depth 1 origin "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
        git worktree add --force --detach out/base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
        git -C out/base submodule update --init
        # A merge request that updates its baselines passes its tests, so someone has to look at this page.
        if [ -d "out/base/$SCENES" ]; then base=out/base/$SCENES; else base=$(mktemp -d); fi
        rubble review "$base" "$SCENES" --out out/review || test $? = 1
      fi
    - |
      set --
      if [ -d "out/base/$SCENES" ]; then
        make -C "out/base/$RUBBLE_SOURCE"
        set -- --against "out/base/$RUBBLE_SOURCE/build/rubble" --against-scenes "out/base/$SCENES"
      fi
      rubble bench "$SCENES" "$@" --no-render --out out/bench
  artifacts:
    when: always
    expose_as: Changed baselines and times
    paths: [out/review/, out/bench/]
