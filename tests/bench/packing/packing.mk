# make bench-packing PRODUCTS=onednn ARGS='train ...': runs that command of gradus on one thread, with its packing
# timed against oneDNN's reorder (see reorder.c). It needs Linux's linker, and oneDNN 2.6 or later.

$(OUT)/gradus-reorder: $(call objects,tests/bench/packing/reorder.c) $(COMMAND_OBJECTS) $(REST) $(CORE)
	@$(CC) -Wl,--wrap=ag_pack_rows,--wrap=ag_pack_panels $^ $(LIBS) -ldl -o $@

$(call objects,tests/bench/packing/reorder.c): $(OUT)/backend
$(call objects,tests/bench/packing/reorder.c): FLAGS += $(BACKEND_FLAGS)

bench-packing: $(OUT)/gradus-reorder
	@$< $(ARGS) --threads 1

.PHONY: bench-packing
