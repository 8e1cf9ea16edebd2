# make experiment E=length   reruns one experiment of docs/results.md, and prints its tables.
# DATA is the folder of real corpora, for those that need one. ARGS="--seeds 1" makes it quicker.

experiment: $(if $(E),$(OUT)/gradus $(call program,$(wildcard tests/experiments/*.c)))
	@PYTHON="$(PYTHON)" sh tests/experiments/run.sh "$(OUT)" "$(E)" "$(DATA)" $(ARGS)

.PHONY: experiment
