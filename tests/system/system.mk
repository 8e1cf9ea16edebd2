# Tests that are too slow for `make test`, or need more than it does.

# kill -9 at KILLS random moments, resuming each time.
kill-test: $(OUT)/gradus
	@sh tests/system/kill.sh $(abspath $<) $(or $(KILLS),100)

# Two ranks on this machine, under Open MPI's mpirun.
mpi-test: all
	@sh tests/system/mpi.sh $(abspath $(OUT)/gradus)

# Installs the last commit from its archive and from a clone.
install-test: dist
	@MAKE='$(MAKE)' sh tests/system/install.sh $(abspath $(BUILD))/gradus-$(VERSION).tar.gz

# The route without root. It downloads a whole toolchain.
conda-test:
	@sh tests/system/conda.sh

# Threads that share a model, under ThreadSanitizer. It cannot see OpenMP's locks, so one thread each.
# AG_VECTORIZED's choice of function is made before the sanitizer has started, so it is defined away.
thread-test:
	@OMP_NUM_THREADS=1 G_SLICE=always-malloc TSAN_OPTIONS=halt_on_error=1 $(MAKE) suites T=cache \
	  BUILD=$(BUILD)/threads CFLAGS='-O1 -g -fsanitize=thread -D"target_clones(...)="' \
	  LDFLAGS='$(LDFLAGS) -fsanitize=thread'

# The folders' order, and that the engine links without autograd/fast/.
layout-test: $(call objects,$(wildcard autograd/*.c))
	python3 tests/system/layout.py
	@echo 'int main(void) { return 0; }' | $(CC) $^ -x c - -pthread -lm -o $(OUT)/engine-alone

.PHONY: layout-test kill-test mpi-test install-test conda-test thread-test
