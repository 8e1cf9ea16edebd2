# The Makefile's targets for tests. CORE_ONLY=1 keeps to the suites that need no package but Check.

CORE_SUITES := $(call find,$(addprefix tests/,$(CORE_FOLDERS)),test_*.c)
ALL_SUITES := $(if $(CORE_ONLY)$(DOUBLE),$(CORE_SUITES),$(call find,tests,test_*.c))

# T names a suite or a source file. FILES, which `make check` sets, lists source files.
choose = $(shell CORE_FOLDERS='$(CORE_FOLDERS)' PART_FOLDERS='$(PART_FOLDERS)' sh tests/choose.sh $(1))
CHOSEN := $(if $(T),$(call choose,named '$(T)'),$(if $(FILES),$(call choose,covering $(FILES)),$(ALL_SUITES)))
SUITES := $(filter $(ALL_SUITES),$(CHOSEN))

# The suite test_kinds.c keeps to the parts that $KIND names, if it names any.
PARTS := $(foreach folder,$(PART_FOLDERS),$(if $(T),$(wildcard $(folder)/$(basename $(notdir $(T))).c),$(filter $(folder)/%,$(FILES))))
KIND := $(if $(if $(T),,$(filter-out $(PARTS),$(FILES))),,$(basename $(notdir $(PARTS))))
BEYOND_CORE := $(filter-out $(CORE_SUITES),$(SUITES))
SUPPORT := $(filter-out $(call find,tests,test_*.c), \
             $(call find,tests/support $(if $(BEYOND_CORE),tests/nn tests/examples),*.c))
SUITE_OBJECTS := $(call objects,$(SUITES) $(SUPPORT))
RUNNER := $(OUT)/suites/$(or $(notdir $(T)),$(if $(FILES),edited-$(firstword $(shell echo $(sort $(SUITES)) | cksum))),$(if $(CORE_ONLY),core,all))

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

# The chosen suites, in this one build. For FILES, and for a T with many, only until the first failure.
suites: $(if $(SUITES),$(RUNNER)) $(if $(filter tests/examples/%,$(SUITES)),$(OUT)/gradus)
	@$(if $(SUITES),echo "Testing $(OUT)" && \
	  DOUBLE_RESULTS=$(or $(DOUBLE_RESULTS),$(BUILD)/double-results) KIND='$(KIND)' GRADUS=$(OUT)/gradus \
	  $(EMULATOR) $(RUNNER) $(if $(FILES)$(and $(T),$(word 4,$(SUITES))),$(SUITES)))

# Finite differences are sharp only in double, so the core's suites run there first.
quick:
	@$(if $(SUITES),,echo "There is no suite, part or file named $(T). The nearest: $(call choose,near '$(T)')" >&2; exit 2)
	@$(MAKE) suites REAL=double DEBUG=
	@$(if $(DOUBLE),,$(MAKE) suites)

test: quick
	@$(if $(T)$(DEBUG),,$(MAKE) suites DEBUG=1)

# Layers, models and optimizers are the same code in float and in double, so double does for them.
# Without a commit to compare with, the whole core counts as edited.
check: EDITED = $(or $(FILES),$(if $(shell git ls-files Makefile 2>/dev/null),$(call choose,edited),$(CORE_FOLDERS:%=%/)))
check:
	@if [ -n '$(T)' ]; then exec $(MAKE) quick; fi; set -e; files='$(EDITED)'; \
	if [ -z "$$files" ]; then echo "No C file has changed since the last commit. To run every suite: make quick"; exit; fi; \
	echo "Edited: $$files"; \
	if [ -z '$(call choose,covering $(EDITED))' ]; then echo "No suite covers that."; exit; fi; \
	$(MAKE) -s suites FILES="$$files" REAL=double DEBUG=; \
	$(if $(filter-out nn/layers/% nn/optim/% nn/models/%,$(EDITED)),$(MAKE) -s suites FILES='$(filter-out nn/layers/% nn/optim/% nn/models/%,$(EDITED))')

watch:
	@while :; do \
	  touch $(BUILD)/watched; $(MAKE) check; echo "Waiting for a change. Ctrl-C stops."; \
	  until find autograd nn examples tests -newer $(BUILD)/watched ! -name '.*' | grep -q .; do \
	    sleep 0.2; done; \
	done

browser-test: $(OUT)/gradus $(call program,$(wildcard tests/browser/*.c))
	python3 tests/browser/explorer.py $(OUT)
	python3 tests/browser/comparison.py $(OUT)

# These three work on a copy of the source.
mutants:
	+@python3 tests/mutants/run.py $(BUILD)/mutants $(ARGS)

mutants-all:
	+@python3 tests/mutants/mechanical.py $(BUILD)/mutants $(ARGS)

template-test:
	+@$(PYTHON) tests/mutants/templates.py $(BUILD)/template-test

# What mechanical.py asks of the build.
how-to-link:
	@printf '%s\n' '$(CC) $(CORE_FLAGS)' '$(SUITE_OBJECTS)' '$(filter-out %/kinds.o,$(CORE_OBJECTS)) $(call objects,$(KINDS))' \
	  '$(shell pkg-config --libs check) $(CORE_LIBS)'

list-suites:
	@echo $(SUITES)

# These two need a Python with PyTorch (see docs/testing.md). DATA is a folder of real corpora.
parity: $(OUT)/gradus $(call program,$(wildcard tests/parity/*.c))
	$(PYTHON) tests/parity/text.py $(OUT) $(DATA)
	$(PYTHON) tests/parity/bootstrap.py $(OUT)
	$(PYTHON) tests/parity/model.py $(OUT)
	$(PYTHON) tests/parity/transformer.py $(OUT)

bench-avx2:
	DNNL_MAX_CPU_ISA=AVX2 ATEN_CPU_CAPABILITY=avx2 PEER_CORETYPE=Haswell \
	  $(MAKE) bench BUILD=$(BUILD)/avx2 CPPFLAGS=-DAG_AT_MOST_AVX2

bench: $(OUT)/gradus $(call program,$(wildcard tests/bench/*.c))
	$(PYTHON) tests/bench/bench.py $(OUT) $(or $(DATA),$(error Set DATA to the corpora's folder)) $(ARGS)

ALL_C := $(call find,autograd nn examples tests,*.c)
lint: $(patsubst %.c,$(OUT)/tidy/%.ok,$(ALL_C))
	clang-format-22 --dry-run --Werror $(ALL_C) $(call find,autograd nn examples tests,*.h)

$(OUT)/tidy/%.ok: %.c $(OUT)/obj/%.o .clang-tidy
	@clang-tidy-22 --quiet $< -- $(filter-out $(GCC_REPAIR),$(FLAGS)) 2>/dev/null
	@mkdir -p $(@D) && touch $@

.PHONY: have-check suites quick test check watch browser-test mutants mutants-all how-to-link list-suites template-test parity bench bench-avx2 lint
