# make fuzz [FUZZ_SECONDS=600] [FUZZ_TARGETS=model]   libFuzzer under ASan and UBSan; needs clang
# make coverage                                       the lines that the suites run; needs gcc and gcovr

FUZZ_SECONDS ?= 60
FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/inputs/*))

fuzz:
	@$(MAKE) $(addprefix fuzz-,$(FUZZ_TARGETS)) CC=clang-22 BUILD=$(BUILD)/fuzz DEBUG=1 PLAIN=1 \
	  CFLAGS='-O1 -g -fsanitize=fuzzer-no-link'

$(OUT)/fuzzer: $(call objects,tests/fuzz/fuzzer.c) $(REST) $(CORE)
	@$(CC) -fsanitize=fuzzer $^ $(LIBS) -o $@

# New inputs gather in NAME/found, so the next run goes on from there. G_SLICE lets ASan see all of
# GLib's memory.
fuzz-%: $(OUT)/fuzzer
	@mkdir -p $(BUILD)/$*/found
	@G_SLICE=always-malloc G_DEBUG=fatal-warnings FUZZ_TARGET=$* FUZZ_FOLDER=$(BUILD)/$* $< \
	  -max_total_time=$(FUZZ_SECONDS) -timeout=20 -len_control=0 -dict=tests/fuzz/words.dict \
	  -artifact_prefix=$(BUILD)/$*/ $(BUILD)/$*/found tests/fuzz/inputs/$* \
	  2>$(BUILD)/$*/log || { tail -n 60 $(BUILD)/$*/log; exit 1; }
	@echo "$*: $$(grep DONE $(BUILD)/$*/log)"

# The suites need the double build too, but only the float build is counted.
coverage:
	@find $(BUILD)/coverage -name '*.gcda' -delete 2>/dev/null || :
	@$(MAKE) quick BUILD=$(BUILD)/coverage CFLAGS='-Og --coverage' LDFLAGS=-lgcov
	@gcovr $(BUILD)/coverage/obj --filter autograd/ --filter nn/ --gcov-ignore-parse-errors \
	  --fail-under-line 90

.PHONY: fuzz coverage
