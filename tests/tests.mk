# The Makefile's targets for tests. CORE_ONLY=1 keeps to the suites that need no package but Check.

CORE_SUITES := $(call find,$(addprefix tests/,$(CORE_FOLDERS)),test_*.c)
ALL_SUITES := $(if $(CORE_ONLY)$(DOUBLE),$(CORE_SUITES),$(call find,tests,test_*.c))

# T names a suite, or a part. The suite test_kinds.c takes the one that $KIND names.
KIND := $(if $(wildcard $(PART_FOLDERS:%=%/$(T).c)),$(T))
SUITES := $(if $(T),$(filter %/test_$(T).c $(if $(KIND),%/test_kinds.c),$(ALL_SUITES)),$(ALL_SUITES))
BEYOND_CORE := $(filter-out $(CORE_SUITES),$(SUITES))
SUPPORT := $(filter-out $(call find,tests,test_*.c), \
             $(call find,tests/support $(if $(BEYOND_CORE),tests/nn tests/examples),*.c))
SUITE_OBJECTS := $(call objects,$(SUITES) $(SUPPORT))
RUNNER := $(OUT)/suites/$(or $(T),$(if $(CORE_ONLY),core,all))

$(SUITE_OBJECTS): | have-check $(if $(BEYOND_CORE),have-packages)

# The code in the manual is compiled, so that it cannot go stale.
$(OUT)/generated/extending.inc: docs/extending.md
	@mkdir -p $(@D)
	@awk '/^```/ { code = $$0 == "```c"; if (code) print "#line " NR + 1 " \"$<\""; next } code' $< > $@
$(OUT)/obj/tests/nn/battery/test_extending.o: $(OUT)/generated/extending.inc

have-check:
	@pkg-config --exists check || { echo "The package check is missing. Run: make deps" >&2; exit 1; }

$(RUNNER): $(SUITE_OBJECTS) $(if $(BEYOND_CORE),$(REST)) $(CORE) $(sort $(dir $(SUITES)))
	@mkdir -p $(@D)
	@$(CC) $(filter %.o %.a,$^) $(shell pkg-config --libs check) \
	  $(if $(BEYOND_CORE),$(LIBS),$(CORE_LIBS)) -o $@

# The chosen suites, in this one build.
suites: $(if $(SUITES),$(RUNNER)) $(if $(filter tests/examples/%,$(SUITES)),$(OUT)/gradus)
	@$(if $(SUITES),echo "Testing $(OUT)" && \
	  DOUBLE_RESULTS=$(or $(DOUBLE_RESULTS),$(BUILD)/double-results) KIND=$(KIND) GRADUS=$(OUT)/gradus $(EMULATOR) $(RUNNER))

# Finite differences are sharp only in double, so the core's suites run there first.
quick:
	@$(if $(SUITES),,echo "There is no suite or part named $(T)." >&2; exit 2)
	@$(MAKE) suites REAL=double DEBUG=
	@$(if $(DOUBLE),,$(MAKE) suites)

test: quick
	@$(if $(T)$(DEBUG),,$(MAKE) suites DEBUG=1)

watch:
	@while :; do \
	  touch $(BUILD)/watched; $(MAKE) quick; echo "Waiting for a change. Ctrl-C stops."; \
	  until find autograd nn examples tests -newer $(BUILD)/watched ! -name '.*' | grep -q .; do \
	    sleep 0.2; done; \
	done

browser-test: $(OUT)/gradus $(call program,$(wildcard tests/browser/*.c))
	python3 tests/browser/explorer.py $(OUT)
	python3 tests/browser/comparison.py $(OUT)

# These two work on a copy of the source.
mutants:
	+@python3 tests/mutants/run.py $(BUILD)/mutants $(ARGS)

template-test:
	+@$(PYTHON) tests/mutants/templates.py $(BUILD)/template-test

# These two need a Python with PyTorch (see docs/testing.md). DATA is a folder of real corpora.
parity: $(OUT)/gradus $(call program,$(wildcard tests/parity/*.c))
	$(PYTHON) tests/parity/text.py $(OUT) $(DATA)
	$(PYTHON) tests/parity/bootstrap.py $(OUT)
	$(PYTHON) tests/parity/model.py $(OUT)
	$(PYTHON) tests/parity/transformer.py $(OUT)

bench: $(OUT)/gradus $(call program,$(wildcard tests/bench/*.c))
	$(PYTHON) tests/bench/bench.py $(OUT) $(or $(DATA),$(error Set DATA to the corpora's folder)) $(ARGS)

ALL_C := $(call find,autograd nn examples tests,*.c)
lint: $(patsubst %.c,$(OUT)/tidy/%.ok,$(ALL_C))
	clang-format --dry-run --Werror $(ALL_C) $(call find,autograd nn examples tests,*.h)

$(OUT)/tidy/%.ok: %.c $(OUT)/obj/%.o .clang-tidy | $(EXPLORER)
	@clang-tidy --quiet $< -- $(FLAGS) 2>/dev/null
	@mkdir -p $(@D) && touch $@

.PHONY: have-check suites quick test watch browser-test mutants template-test parity bench lint
