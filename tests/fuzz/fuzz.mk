# Long searches for faults, which are run by hand. The tests in this folder are their short forms.

SEEDS ?= 1-3000
RACE_SEEDS ?= 1-200
EDGE_SEEDS ?= 1-500
FUZZ_TEST := tests/fuzz/random_scenes_test

.PHONY: fuzz fuzz-edges fuzz-threads fuzz-allocations

fuzz:
	@$(MAKE) $(BUILD)/sanitize/$(FUZZ_TEST) $(BUILD)/sanitize/rubble $(SANITIZED)
	@$(SANITIZER_OPTIONS) tests/fuzz/each-seed $(BUILD)/sanitize $(SEEDS) $(JOBS)

fuzz-edges:
	@$(MAKE) $(BUILD)/sanitize/rubble $(SANITIZED)
	@for seed in $$(seq $(subst -, ,$(EDGE_SEEDS))); do $(SANITIZER_OPTIONS) $(BUILD)/sanitize/rubble run tests/fuzz/edges.lua \
	    --seed $$seed --out out/edges >/dev/null || { echo "seed $$seed failed"; exit 1; }; done
	@echo "Seeds $(EDGE_SEEDS) found no fault."

# Random scenes are small, and only large ones give every thread work.
fuzz-threads:
	@$(MAKE) $(BUILD)/races/$(FUZZ_TEST) $(BUILD)/races/rubble BUILD=$(BUILD)/races $(VALIDATING) \
	    CFLAGS="-O1 -g1 -fsanitize=thread"
	@for scene in scenes/*.lua; do echo "$$scene"; TSAN_OPTIONS=halt_on_error=1 $(BUILD)/races/rubble run $$scene \
	    --preset ultra --threads 3 --no-render --out out/races >/dev/null || [ $$? = 1 ] || exit 1; done
	@UNDRAWN=1 tests/fuzz/each-seed $(BUILD)/races $(RACE_SEEDS) $(JOBS)

fuzz-allocations:
	@$(MAKE) $(BUILD)/sanitize/tests/fuzz/allocations_test $(BUILD)/sanitize/rubble-failing $(SANITIZED)
	@$(SANITIZER_OPTIONS) RUBBLE=$(abspath $(BUILD)/sanitize/rubble) FAILURES=200 $(BUILD)/sanitize/tests/fuzz/allocations_test

$(BUILD)/tests/all $(BUILD)/tests/fuzz/allocations_test: | $(BUILD)/rubble-failing

$(BUILD)/rubble-failing: $(call objects,cli/main.c tests/fuzz/failing.c) $(ARCHIVES)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc $(LINK) -o $@
