# make docs                  refresh the generated tables of the manual, and check it; check-manual only checks
# make examples/PAGE.md      run the examples of one page
# make test-examples         those of every page; FULL=1 takes no short cuts
# make test-installed        those, and Rubble as it is installed and packed
# make test-installed-full   the package from scratch, with lintian, actionlint and lua-language-server
# make test-distros          the README's commands in a clean Debian 13, and the scenes under the newest Mesa and Assimp

STAGE := $(abspath $(BUILD))/stage
EXAMPLES := $(addprefix examples/,README.md $(call sources,docs,*.md))
STAGE_CHECKS := check-library check-game-loop check-shells check-examples-refuse check-editor

.PHONY: stage test-examples installed-checks test-installed test-installed-full test-distros
.PHONY: docs check-manual check-manual-refuse check-actions check-package $(STAGE_CHECKS) $(EXAMPLES)

# With a DESTDIR, so that the system's cache of libraries is left alone.
stage: installable
	@$(PACKAGE) DESTDIR=/ PREFIX='$(STAGE)' LIBDIR='$(STAGE)/lib' .package/install >/dev/null

$(EXAMPLES): examples/%: stage
	@tests/checks/examples '$(STAGE)' $*

test-examples: $(EXAMPLES)

$(STAGE_CHECKS): check-%: stage
	@tests/checks/$* '$(STAGE)'

docs check-manual: $(BUILD)/rubble
	@tests/checks/manual $< $(if $(filter docs,$@),--write)

check-manual-refuse: $(BUILD)/rubble
	@tests/checks/manual-refuse $<

check-actions:
	@tests/checks/actions

check-package: installable
	@tests/checks/package $(BUILD)

installed-checks: check-manual check-actions check-package check-library check-game-loop check-shells \
    check-examples-refuse check-manual-refuse test-examples

test-installed:
	@.ci/install build render checks package installed
	@$(MAKE) installed-checks

test-installed-full:
	@.ci/install build render package lintian
	@$(MAKE) check-package check-editor FULL=1

DISTROS_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/rubble

test-distros:
	@.ci/install distros
	@$(if $(filter 0,$(shell id -u)),,sudo env "PATH=$$PATH:/usr/sbin") tests/checks/distros '$(DISTROS_CACHE)'
