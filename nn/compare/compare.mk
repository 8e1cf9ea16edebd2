# The page's HTML, CSS and JavaScript go into the library as bytes, as the explorer's do.
$(OUT)/generated/%.inc: nn/compare/page/%
	@mkdir -p $(@D)
	@od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@
$(OUT)/obj/nn/compare/page.o: $(patsubst nn/compare/page/%,$(OUT)/generated/%.inc,$(wildcard nn/compare/page/*))
