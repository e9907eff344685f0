IMAGE     ?= localhost/capa-annotator
IMAGE_TAG ?= dev
ENGINE    ?= $(if $(shell command -v podman),podman,docker)
VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
DIST      ?= dist
N         ?= 100
SEED      ?= 1
FOLDERS   ?= $(addprefix pkg/internal/,read predict check source)

export PATH := $(CURDIR)/bin:$(CURDIR)/.tools/bin:$(PATH)

LDFLAGS  = -s -w -X github.com/capa-annotator/capa-annotator/pkg/internal/version.release=$(VERSION)
GO_BUILD = CGO_ENABLED=0 go build -trimpath -ldflags '$(LDFLAGS)'
SOURCES  = fn pkg hack judge
# CAPA's packages link the AWS SDK, which must find no account.
NO_AWS   = AWS_EC2_METADATA_DISABLED=true AWS_ACCESS_KEY_ID=dummy AWS_SECRET_ACCESS_KEY=dummy AWS_ENDPOINT_URL=http://127.0.0.1:1
SNAPSHOT = pkg/internal/ec2/catalog/snapshot.txt
INFERRED = pkg/internal/ec2/catalog/inferred.txt
TABLES   = github.com/aws/aws-sdk-go-v2/service/ec2 github.com/aws/amazon-vpc-cni-k8s github.com/kubernetes-sigs/aws-ebs-csi-driver
# AWS's tables need a newer Go than the function does, and the go command fetches it.
INFER_GO = $(NO_AWS) GOTOOLCHAIN=go1.27.3+auto go -C pkg/internal/ec2/infer
REF      = $(IMAGE):$(IMAGE_TAG)
IMAGE_ARGS      = --build-arg VERSION=$(VERSION) --build-arg BUILDPLATFORM=linux/$(shell go env GOHOSTARCH)
IMAGE_PLATFORMS = --platform linux/amd64,linux/arm64
INSTALL_INTO = micromamba create --yes --quiet --override-channels --channel conda-forge --prefix
TOOLS = moto=5.1.22 flask flask-cors kubernetes-server=1.34 etcd kubernetes-helm=4 argocd-cli=3.4.3 redis-server pre-commit go-yq golangci-lint=2.12 actionlint
# The tables come from each of KUBELETS, and the tests run those of JUDGED_KUBELETS.
KUBELETS        = 1.25 1.29 1.30 1.31 1.32 1.33 1.34
JUDGED_KUBELETS = 1.25 1.29 1.32 1.34

.PHONY: help example build function refresher test test-unit test-integration test-coverage test-race golden fuzz mutate \
	fmt vet lint apidiff bench snapshot types kubelets schemas memory dist image image-multiarch push push-multiarch tools clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-18s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

example: function ## Print kustomization-example, annotated under the real kustomize
	@go tool kustomize build --enable-alpha-plugins --enable-exec kustomization-example

build: function refresher ## Build both commands into bin/

function:
	@$(GO_BUILD) -o bin/ ./fn/capa-annotator

refresher:
	@$(GO_BUILD) -o bin/ ./fn/ec2-snapshot

test: ## Run the tests that need only Go
	go test $(TEST_FLAGS) ./...

test-unit: ## Run the tests that start no other program
	go test $$(go list ./... | grep -v /e2e)

test-integration: ## Test with CAPA's and Cluster API's own code, kube-apiserver, kube-scheduler, kubelets, Argo CD, Helm, pre-commit, moto and buildah (make tools)
	go test -count=1 -timeout 45m -tags integration -run Integration -v ./pkg/internal/e2e ./pkg/refresh
	@# These mostly wait for controllers, so more of them run at once than there are cores.
	$(NO_AWS) go -C judge test -count=1 -timeout 45m -v -parallel 6 .
	$(NO_AWS) go -C judge test -count=1 -timeout 45m -v -p 1 ./kubelet ./flux ./argo
	$(INFER_GO) test -count=1 -v .

test-coverage: ## Write coverage.out, and print the total
	go test -coverpkg=./pkg/... -coverprofile=coverage.out ./pkg/...
	@go tool cover -func=coverage.out | tail -n 1

test-race: ## Run the tests under the race detector
	GORACE=atexit_sleep_ms=0 go test -race ./...

golden: ## Rewrite the golden files and the generated docs; read the diff
	go test ./pkg/internal/e2e -update

fuzz: ## Run each fuzz target for 30 seconds
	@for package in $$(grep -rl '^func Fuzz' pkg | xargs -n 1 dirname | sort -u); do \
		for target in $$(go test -list '^Fuzz' ./$$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime 30s -fuzzminimizetime 5x ./$$package || exit; \
		done; \
	done

mutate: ## Count how many of N random faults in FOLDERS the tests notice; SEED picks them, BESIDE=1 runs only their package's tests
	go run ./hack/mutate -n $(N) -seed $(SEED) $(if $(BESIDE),-beside) $(FOLDERS)

fmt: ## Format the code
	gofmt -w $(SOURCES)

vet: ## Type-check and vet the code
	go build ./...
	go vet -tags integration ./...
	go -C judge vet ./...
	go -C judge/launch vet .
	$(INFER_GO) vet .

lint: ## Run gofmt, golangci-lint and actionlint (make tools)
	@unformatted=$$(gofmt -l $(SOURCES)); [ -z "$$unformatted" ] || { echo "run make fmt: $$unformatted"; exit 1; }
	env golangci-lint run
	cd judge && env golangci-lint run
	cd judge/launch && env golangci-lint run
	@# A linter reads no newer Go than it was built with, so this module builds its own.
	$(INFER_GO) run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0 run
	env actionlint .github/workflows/*.yaml docs/hosts/*/workflow.yaml

apidiff: ## Check the exported API against each release in testdata/released
	hack/apidiff.sh $(notdir $(wildcard testdata/released/*))

bench: ## Measure beside functions that do nothing, and check the targets
	@$(GO_BUILD) -o bin/bench/ ./fn/capa-annotator ./hack/bench/...
	@bin/bench/bench bin/bench $(PARTS)

snapshot: refresher ## Remake the embedded snapshot from moto's recording (make tools)
	hack/snapshot-from-moto.sh bin/ec2-snapshot $(SNAPSHOT)

types: ## Infer the types that the embedded snapshot lacks, from the releases that pkg/internal/ec2/infer pins; LATEST=1 updates those
	$(if $(LATEST),@$(INFER_GO) get $(addsuffix @latest,$(TABLES)) && $(INFER_GO) mod tidy)
	@$(INFER_GO) run . '$(CURDIR)/$(SNAPSHOT)' '$(CURDIR)/$(INFERRED)'

kubelets: $(KUBELETS:%=.tools/bin/kubelet-%) ## Remake the tables of flags, gates and config fields from real kubelets; needs root, to confine them
	go -C judge run ./kubelet/tables '$(CURDIR)/pkg/internal/check/kubelet/tables.tsv' $(abspath $^)

.tools/bin/kubelet-%:
	$(INSTALL_INTO) $(CURDIR)/.tools/kubelets/$* --no-deps kubernetes-node=$*
	mkdir -p $(@D) && ln -sf ../kubelets/$*/bin/kubelet $@

schemas: ## Remake the embedded schemas from the releases that judge/go.mod pins
	go run ./hack/schemas

memory: ## Refit the memory model on the table MEASUREMENTS
	mkdir -p bin
	go run ./hack/memory '$(MEASUREMENTS)' >bin/lines.tsv && mv bin/lines.tsv pkg/internal/ec2/kernel/

dist: ## Write an archive for each of PLATFORMS, and their checksums, into dist/
	hack/dist.sh '$(DIST)' '$(or $(VERSION),devel)' "$(LDFLAGS)" $(PLATFORMS)

image: ## Build IMAGE:IMAGE_TAG with podman or docker
	$(ENGINE) build $(IMAGE_ARGS) -t $(REF) .

push: image ## Push it
	$(ENGINE) push $(REF)

image-multiarch: ## Build it for amd64 and arm64
ifeq ($(ENGINE),podman)
	-podman manifest rm $(REF) 2>/dev/null || podman untag $(REF) 2>/dev/null
	podman build $(IMAGE_ARGS) $(IMAGE_PLATFORMS) --manifest $(REF) .
else
	docker buildx build $(IMAGE_ARGS) $(IMAGE_PLATFORMS) -t $(REF) .
endif

push-multiarch: image-multiarch ## Push both architectures
ifeq ($(ENGINE),podman)
	podman manifest push --all $(REF) docker://$(REF)
else
	docker buildx build $(IMAGE_ARGS) $(IMAGE_PLATFORMS) -t $(REF) --push .
endif

tools: ## Install the linters and the integration tests' programs into .tools/, with micromamba
	@command -v micromamba >/dev/null || { echo "install micromamba first" >&2; exit 1; }
	$(INSTALL_INTO) $(CURDIR)/.tools $(TOOLS)
	$(INSTALL_INTO) $(CURDIR)/.tools/helm3 kubernetes-helm=3
	ln -sf ../helm3/bin/helm .tools/bin/helm3
	$(MAKE) $(JUDGED_KUBELETS:%=.tools/bin/kubelet-%)

clean: ## Remove what was built
	rm -rf bin dist coverage.out
