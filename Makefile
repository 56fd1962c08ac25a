KWCTL ?= kwctl
export KWCTL

WASM_TARGET := wasm32-wasip1
WASM_DIR := $(or $(CARGO_TARGET_DIR),target)/$(WASM_TARGET)
# The remap keeps the builder's home out of the module, so that two builds give the same bytes.
BUILD_WASM := RUSTFLAGS='--remap-path-prefix=$(or $(CARGO_HOME),$(HOME)/.cargo)=/cargo' \
	cargo build --locked --target $(WASM_TARGET)
TESTBED := cargo run --quiet --locked --package testbed --
# cargo fmt does not follow the modules that the catalogue's macro declares.
RULE_SOURCES := $(wildcard engine/src/rules/*.rs)

# Runs $(2) if every program in $(1) is there, and otherwise says which is not.
if_present = @for program in $(1); do command -v "$$program" >/dev/null \
	|| { echo "SKIPPED $(2): $$program is not installed"; exit 0; }; done; echo "$(2)"; $(2)

.PHONY: wasm-target demo generate fmt lint test e2e-tests clean

# Cargo knows when the module is out of date, so it is always asked.
policy.wasm: wasm-target
	$(BUILD_WASM) --release --package cluster-lifecycle-policy
	@cmp -s $(WASM_DIR)/release/cluster_lifecycle_policy.wasm $@ \
		|| cp $(WASM_DIR)/release/cluster_lifecycle_policy.wasm $@

annotated-policy.wasm: policy.wasm metadata.yml README.md
	"$$KWCTL" annotate --metadata-path metadata.yml --usage-path README.md --output-path $@ $<

wasm-target:
	@test -d "$$(rustc --print target-libdir --target $(WASM_TARGET))" || rustup target add $(WASM_TARGET)

demo: policy.wasm
	@cargo build --locked --package testbed
	@$(TESTBED) demo $(if $(REQUEST),--request "$$REQUEST") $(if $(SETTINGS),--settings "$$SETTINGS") \
		$(if $(OBJECTS),--objects "$$OBJECTS")

generate:
	$(TESTBED) generate

fmt:
	cargo fmt --all
	rustfmt $(RULE_SOURCES)

lint: wasm-target
	cargo fmt --all --check
	rustfmt --check $(RULE_SOURCES)
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	$(call if_present,shellcheck,shellcheck .ci/run e2e.bats)

test: policy.wasm
	cargo test --locked --workspace
	$(call if_present,"$$KWCTL" bats,$(MAKE) --no-print-directory e2e-tests)

e2e-tests: annotated-policy.wasm
	bats e2e.bats

clean:
	cargo clean
	rm -rf policy.wasm annotated-policy.wasm dist
