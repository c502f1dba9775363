# make determinism   the same bits from other compilers, levels and processors, and nothing in the code to change them.
#                    FULL=1 adds the example scenes.

OTHER_COMPILERS := gcc-O0 clang-O0 clang-O2
# It takes its libraries from Debian's archive for arm64. Set this empty where that cannot be had.
EMULATED ?= $(if $(AVX2),aarch64)
OTHER_BUILDS := $(OTHER_COMPILERS) $(EMULATED)

.PHONY: determinism same-bits $(OTHER_BUILDS) $(OTHER_BUILDS:%=same-bits-%)

determinism:
	@.ci/install build checks $(EMULATED)
	@$(MAKE) same-bits

same-bits: $(OTHER_BUILDS:%=same-bits-%) $(BUILD)/librubble.a
	@tests/checks/machine-code $(BUILD)/librubble.a

$(BUILD)/hashes: $(BUILD)/rubble libraries
	@tests/checks/hashes $< >$@

$(OTHER_BUILDS:%=same-bits-%): same-bits-%: % $(BUILD)/hashes
	@$(BINUTILS) tests/checks/machine-code $(BUILD)/$*/librubble.a
	@tests/checks/hashes $(EMULATOR) $(BUILD)/$*/$(PROGRAM) >$(BUILD)/$*/hashes
	@diff $(BUILD)/hashes $(BUILD)/$*/hashes
	@echo "$*: the same bits in $$(wc -l <$(BUILD)/hashes) runs"

# Only core/ and lua/ bear on the bits, so another compiler builds those, and borrows the rest from the build in LENDER.
$(OTHER_COMPILERS:%=same-bits-%): PROGRAM = rubble-borrowing
$(OTHER_COMPILERS): $(BUILD)/rubble
	@$(MAKE) $(BUILD)/$@/rubble-borrowing BUILD=$(BUILD)/$@ LENDER=$(BUILD) \
	    CC=$(firstword $(subst -, ,$@)) CFLAGS=-$(lastword $(subst -, ,$@))

$(BUILD)/rubble-borrowing: $(LENDER)/obj/cli/main.c.o $(call objects,$(filter lua/%,$(TOOL))) $(LENDER)/libtool.a \
    $(BUILD)/librubble.a
	@echo "link $@"
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LINK) -o $@

# The headers are this machine's, as the libraries are of the same release.
ARM_ROOT := $(abspath $(BUILD))/aarch64/root
ARM_LIBRARIES := $(ARM_ROOT)/usr/lib/aarch64-linux-gnu:$(ARM_ROOT)/lib/aarch64-linux-gnu

same-bits-aarch64: PROGRAM = rubble
same-bits-aarch64: BINUTILS = BINUTILS=aarch64-linux-gnu-
same-bits-aarch64: EMULATOR = qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=$(ARM_LIBRARIES)
aarch64: $(ARM_ROOT)
	@$(MAKE) all BUILD=$(BUILD)/$@ SONAMES=$(SONAMES) CC=aarch64-linux-gnu-gcc CFLAGS=-O2 ONLY_BITS_OPTIMISED=1 \
	    CPPFLAGS="-idirafter /usr/include/$$($(CC) -print-multiarch)" \
	    LDFLAGS="-L$(subst :, -L,$(ARM_LIBRARIES)) -Wl,-rpath-link,$(ARM_LIBRARIES)"

$(ARM_ROOT): $(SONAMES)
	@tests/checks/arm-libraries $@ liblua5.4-dev libpng-dev libdeflate-dev libcjson-dev libcsv-dev \
	    $$(grep -oP '(assimp|jpeg)_package\[\] = "\K[^"]+' $<)

ifdef ONLY_BITS_OPTIMISED
$(call objects,$(filter-out lua/%,$(TOOL))): override CFLAGS += -O0
endif

.PHONY: lint-structure

lint-structure: $(call objects,$(CORE))
	@tests/checks/structure $^
