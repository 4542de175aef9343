# Every target makes .venv from requirements.lock when it is missing or out of date.
PYTHON ?= python3
BIN := .venv/bin
ENV := .venv/.installed
# Node's packages check the page's script: its types, its style and its accessibility.
NODE_TOOLS := node_modules/.package-lock.json
# The run that `mlflow`, `serve` and the checks look at.
ROOT ?= runs/demo
# The corpora that the benchmarks read.
DATA ?= ../shared/data

.PHONY: install demo test test-slow lint mlflow serve load-check pipeline-faults integration serving-faults openapi titler-check dask scale live-bench bench bench-quick gpu-bench lock

install: $(ENV)

$(ENV): requirements.lock setup.py
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.lock -e .
	touch $@

$(NODE_TOOLS): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

demo: $(ENV)
	$(BIN)/python examples/demo.py

test: $(ENV)
	TF_NUM_INTRAOP_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadgroup \
		--no-loadscope-reorder -m "not slow"

test-slow: $(ENV)
	TF_NUM_INTRAOP_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadgroup -m slow

lint: $(ENV) $(NODE_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

mlflow: $(ENV)
	MLFLOW_DISABLE_TELEMETRY=true $(BIN)/mlflow server --host 127.0.0.1 --workers 1 \
		--backend-store-uri "$${MLFLOW_TRACKING_URI:-sqlite:///$(abspath $(ROOT))/mlflow.db}"

serve: $(ENV)
	$(BIN)/storyseam serve --model $(ROOT)/serving

load-check: $(ENV)
	for version in $(ROOT)/serving/*/[0-9]*; do \
		PYTHON=$(BIN)/python serving/deploy/load_check.sh "$$version" || exit; done

# The disk that it fills is a small one in memory, which no other process sees.
pipeline-faults: $(ENV)
	mkdir -p runs/small-disk
	SMALL_DISK=$(abspath runs/small-disk) unshare --map-root-user --mount sh -c \
		'mount -t tmpfs -o size=128m tmpfs "$$SMALL_DISK" && $(BIN)/pytest -q tests/pipeline/crashes.py'

# It needs MinIO's server: on the PATH, or named by MINIO=. docs/beam.md says what it tries.
integration: $(ENV)
	$(BIN)/pytest -q $(addprefix tests/integration/,buckets.py portable_runner.py registry.py)

serving-faults: $(ENV)
	$(BIN)/python benchmarks/serving_faults.py $(ROOT)/serving

# It needs llama.cpp's llama-server on the PATH, and downloads a model of 270 MB.
titler-check: $(ENV)
	$(BIN)/uv pip install --quiet --python $(BIN)/python gguf
	$(BIN)/pytest -q tests/titles/llama_server.py

openapi: $(ENV)
	$(BIN)/python -m storyseam.serving.server.openapi > docs/openapi.json

dask: $(ENV)
	$(BIN)/python examples/dask_cluster.py

scale: $(ENV)
	$(BIN)/python -m benchmarks.scale $(DATA)

live-bench: $(ENV)
	$(BIN)/python -m benchmarks.live $(DATA) --plot docs/live.png

# The peers have an environment of their own.
.peers/.installed: benchmarks/speed/peers.txt
	$(PYTHON) -m venv .peers
	.peers/bin/python -m pip install --quiet -r $<
	touch $@

bench: $(ENV) .peers/.installed
	$(BIN)/python -m benchmarks.speed $(DATA)

bench-quick: $(ENV) .peers/.installed
	$(BIN)/python -m benchmarks.speed $(DATA) --quick

gpu-bench: $(ENV)
	$(BIN)/python benchmarks/gpu.py

lock: $(ENV)
	$(BIN)/uv pip compile --quiet setup.py --extra pipeline --extra dev --python-version 3.11 \
		--universal --no-header --no-annotate -o requirements.lock
