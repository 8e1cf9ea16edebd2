# The C form of ONNX's own schema is generated, and graph.c includes it.

ONNX_PROTO ?= $(firstword $(wildcard $(addsuffix /include/onnx/onnx.proto,/usr /usr/local /opt/homebrew)))

$(OUT)/generated/onnx.pb-c.h: $(ONNX_PROTO) | have-packages
	@test -f "$(ONNX_PROTO)" && command -v protoc-c >/dev/null || { echo "Export needs the packages" \
	  "libonnx-dev (or ONNX_PROTO=path/to/onnx.proto) and protobuf-c-compiler. Run: make deps" >&2; exit 1; }
	@mkdir -p $(@D)
	@protoc-c --proto_path=$(<D) --c_out=$(@D) $(<F)

$(call objects,$(wildcard nn/export/*.c) tests/nn/export/test_export.c): \
  $(OUT)/generated/onnx.pb-c.h

# This needs a Python with onnx and onnxruntime (see docs/onnx.md).
parity-onnx: $(OUT)/gradus $(call program,tests/parity/export.c)
	$(PYTHON) -B tests/parity/export.py $(OUT)

.PHONY: parity-onnx
