# protoc turns the schema into C, which graph.c includes.

$(OUT)/generated/onnx.pb-c.h: nn/export/onnx.proto | have-packages
	@mkdir -p $(@D)
	@protoc --proto_path=$(<D) --c_out=$(@D) $(<F)

$(call objects,$(wildcard nn/export/*.c) tests/nn/export/test_export.c): \
  $(OUT)/generated/onnx.pb-c.h

# This needs a Python with onnx and onnxruntime (see docs/onnx.md).
parity-onnx: $(OUT)/gradus $(call program,tests/parity/export.c)
	@protoc --proto_path=nn/export --descriptor_set_out=$(OUT)/onnx.schema onnx.proto
	$(PYTHON) -B tests/parity/onnx_schema.py $(OUT)/onnx.schema
	$(PYTHON) -B tests/parity/export.py $(OUT)

.PHONY: parity-onnx
