KWCTL ?= kwctl
HELM ?= helm
DIST ?= dist
export KWCTL HELM DIST

WASM_TARGET := wasm32-wasip1
TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
WASM_DIR := $(TARGET_DIR)/$(WASM_TARGET)
# The remap keeps the builder's home out of the module, so that two builds give the same bytes.
# $(1) adds flags.
build_wasm = RUSTFLAGS='--remap-path-prefix=$(or $(CARGO_HOME),$(HOME)/.cargo)=/cargo $(1)' \
	cargo build --locked --target $(WASM_TARGET)
RUN := cargo run --quiet --locked --package
TESTBED := $(RUN) testbed --
# cargo fmt does not enter fuzz/.
OTHER_SOURCES := $(wildcard fuzz/fuzz_targets/*.rs)

# Runs $(2) if every program in $(1) is there, and otherwise says which is not.
if_present = @for program in $(1); do command -v "$$program" >/dev/null \
	|| { echo "SKIPPED $(2): $$program is not installed"; exit 0; }; done; echo "$(2)"; $(2)

.PHONY: wasm-target demo generate fmt lint test fixtures e2e-tests cluster-test bench push manifests oci-ref clean

# Cargo knows when the module is out of date, so it is always asked.
policy.wasm: wasm-target
	$(call build_wasm,-C target-feature=+simd128) --release --package cluster-lifecycle-policy
	@cmp -s $(WASM_DIR)/release/cluster_lifecycle_policy.wasm $@ \
		|| cp $(WASM_DIR)/release/cluster_lifecycle_policy.wasm $@

annotated-policy.wasm: policy.wasm metadata.yml README.md
	"$$KWCTL" annotate --metadata-path metadata.yml --usage-path README.md --output-path $@ $<

# kwctl names Kubewarden as the provider, and advises a policy that fails closed and has no RBAC.
artifacthub-pkg.yml: metadata.yml questions-ui.yml artifacthub-overrides.yml
	package=$$("$$KWCTL" scaffold artifacthub --metadata-path metadata.yml --questions-path questions-ui.yml) \
		&& { echo '# `make $@` writes this file.'; \
		printf '%s\n' "$$package" | awk '/^[^ -]/ { kept = !/^(#|install:|provider:)/ } kept'; \
		grep -v '^#' artifacthub-overrides.yml; } >$@

empty-policy.wasm: wasm-target
	$(call build_wasm) --profile baseline --package empty-policy
	@cp $(WASM_DIR)/baseline/empty_policy.wasm $@

wasm-target:
	@test -d "$$(rustc --print target-libdir --target $(WASM_TARGET))" || rustup target add $(WASM_TARGET)

demo: policy.wasm
	@cargo build --locked --package testbed
	@$(TESTBED) demo $(if $(REQUEST),--request "$$REQUEST") $(if $(SETTINGS),--settings "$$SETTINGS") \
		$(if $(OBJECTS),--objects "$$OBJECTS")

# Writes every file that comes from the engine: the rules' pages, the chart's data, metadata.yml and the manifests.
generate:
	$(TESTBED) generate
	$(call if_present,"$$HELM",$(MAKE) --no-print-directory deploy-files)
	$(call if_present,"$$KWCTL",$(MAKE) --no-print-directory artifacthub-pkg.yml)

fmt:
	cargo fmt --all
	rustfmt $(OTHER_SOURCES)

lint: wasm-target
	cargo fmt --all --check
	rustfmt --check $(OTHER_SOURCES)
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	cargo clippy --locked --manifest-path fuzz/Cargo.toml -- --deny warnings
	$(call if_present,actionlint,actionlint)
	$(call if_present,opa,opa check --strict bench/rego && opa fmt --fail --list bench/rego)
	$(call if_present,shellcheck,shellcheck .ci/run e2e.bats scripts/*.sh)

# The benchmark is tested apart, so that wasmtime has the features of `make bench` and is built once for both.
test: policy.wasm
	cargo test --locked --workspace --exclude benchmark
	cargo test --locked --package benchmark
	$(call if_present,"$$KWCTL" bats,$(MAKE) --no-print-directory e2e-tests)

fixtures: policy.wasm
	rm -rf "$(TARGET_DIR)/e2e"
	$(TESTBED) fixtures "$(TARGET_DIR)/e2e"

e2e-tests: annotated-policy.wasm fixtures
	bats e2e.bats

# ONLY=flux runs just the scenarios that have that text in their title.
cluster-test:
	$(RUN) cluster-test -- $(if $(CRDS),--crds "$$CRDS") $(if $(ONLY),--only "$$ONLY")

# PARTS picks some of: fuel checker planner latency. CRDS names a folder with HyperShift's CRDs.
bench:
	$(RUN) benchmark -- $(PARTS)

# SOURCES names a kwctl sources file, for a registry with its own CA or with no TLS.
push: oci-ref annotated-policy.wasm
	"$$KWCTL" push $(if $(SOURCES),--sources-path "$$SOURCES") annotated-policy.wasm "registry://$${OCI_REF#registry://}"

manifests: oci-ref
	@mkdir -p "$$DIST"
	@for file in deploy/*.yaml; do \
		sed "s|^  module: .*|  module: registry://$${OCI_REF#registry://}|" "$$file" >"$$DIST/$${file#deploy/}" || exit; \
		echo "$$DIST/$${file#deploy/}"; \
	done

.PHONY: deploy-files chart push-chart
CHART := charts/cluster-lifecycle-policy
PLATFORMS = $(shell sed -n 's/^\([a-z0-9-]*\):$$/\1/p' $(CHART)/data/platforms.yaml)

deploy-files:
	@for platform in $(PLATFORMS); do \
		objects=$$("$$HELM" template $(CHART) --set "platforms={$$platform},splitClusterRules=true") || exit; \
		{ echo '# `make deploy-files` writes this file from $(CHART).'; \
		echo "# It assumes that Kubewarden is in the namespace kubewarden, with its default accounts. See docs/install.md."; \
		printf '%s\n' "$$objects" | sed '/^# Source: /d; /^$$/d'; } >"$${DEPLOY:-deploy}/$$platform.yaml" || exit; \
	done

# The packaged chart installs the module at OCI_REF.
chart: oci-ref
	@copy=$$(mktemp -d) && trap 'rm -rf "$$copy"' EXIT && cp -R $(CHART)/. LICENSE "$$copy" \
		&& sed "s|^module: .*|module: registry://$${OCI_REF#registry://}|" $(CHART)/values.yaml >"$$copy/values.yaml" \
		&& "$$HELM" package "$$copy" --destination "$$DIST"

# To charts/ beside the module, or to CHART_REPO. HELM_FLAGS takes --ca-file or --plain-http.
push-chart: chart
	@module=$${OCI_REF#registry://}; repository=$${CHART_REPO:-$${module%/*}/charts}; \
		"$$HELM" push $$HELM_FLAGS "$$DIST/$(notdir $(CHART))-$$(sed -n 's/^version: //p' $(CHART)/Chart.yaml).tgz" \
		"oci://$${repository#oci://}"

oci-ref:
	@case "$$OCI_REF" in *[!A-Za-z0-9._:/@-]*) false;; ?*/?*) ;; *) false;; esac \
		|| { echo 'Set OCI_REF to a reference such as registry.example.com/cluster-lifecycle-policy:TAG' >&2; exit 2; }

clean:
	cargo clean
	rm -rf policy.wasm annotated-policy.wasm empty-policy.wasm dist fuzz/target
