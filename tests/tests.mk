# make run-tests/e2e/suite_test   the tests of one file, as a program of their own
# make test-programs              those of every file

TESTS := $(call sources,tests,*_test.c)
TEST_NAMES := $(TESTS:tests/%.c=%)
TEST_SUPPORT := $(filter-out $(TESTS),$(call sources,tests,*.c))

.PHONY: test test-programs test-scenes sanitize

$(BUILD)/libtests.a: $(call objects,$(TEST_SUPPORT))

$(BUILD)/tests/%_test: $(BUILD)/obj/tests/%_test.c.o $(BUILD)/libtests.a $(ARCHIVES)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LINK) -lcmocka -o $@

# To run them all, the files are linked once, into one program that takes a file's name. Each `main` is renamed for it.
main_of = main_$(subst -,_,$(subst /,_,$(1)))

$(BUILD)/tests/%.renamed.o: $(BUILD)/obj/tests/%.c.o
	@mkdir -p $(@D)
	$(Q)objcopy --redefine-sym main=$(call main_of,$*) $< $@

$(BUILD)/tests/all: $(TEST_NAMES:%=$(BUILD)/tests/%.renamed.o) $(BUILD)/libtests.a $(ARCHIVES)
	@echo "link $@"
	$(Q){ echo '#include <string.h>'; echo 'int main(int count, char **words) {'; \
	    printf 'int %s(void); if (count == 2 && !strcmp(words[1], "%s")) return %s();\n' \
	        $(foreach name,$(TEST_NAMES),$(call main_of,$(name)) $(name) $(call main_of,$(name))); \
	    echo 'return 2; }'; } >$@.c
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $@.c $^ $(LINK) -lcmocka -o $@

# Tests run from the project's root, and find the binary in $RUBBLE. A file's output is shown in one piece.
run_tests = RUBBLE=$(abspath $(BUILD)/rubble) $(1) >$(BUILD)/tests/$*.log 2>&1; status=$$?; \
    cat $(BUILD)/tests/$*.log; exit $$status

run-tests/%: $(BUILD)/tests/% $(BUILD)/rubble
	@$(call run_tests,$<)

run-linked/%: $(BUILD)/tests/all $(BUILD)/rubble
	@$(call run_tests,$< $*)

test-programs: $(TEST_NAMES:%=run-linked/%)

test-scenes: $(BUILD)/rubble
	@$< test scenes

test:
	@.ci/install build render test
	@$(MAKE) test-programs
	@$(MAKE) test-scenes

# Such a build checks the core's assertions, and validates the world after every step.
VALIDATING = CPPFLAGS="$(CPPFLAGS) -DRBL_VALIDATE"
# At -Og, gcc cannot inline what xxHash tells it to.
SANITIZED = BUILD=$(BUILD)/sanitize $(VALIDATING) \
    CFLAGS="-Og -g1 -DXXH_NO_INLINE_HINTS=1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
# Up to gcc 13, ASan guesses the bounds of a loaded library's thread-local block, and now and then crashes on them.
SANITIZER_OPTIONS = ASAN_OPTIONS=intercept_tls_get_addr=0 \
    LSAN_OPTIONS=suppressions=$(abspath tests/leaks.supp):print_suppressions=0

sanitize:
	@$(SANITIZER_OPTIONS) $(MAKE) test-programs $(SANITIZED)
