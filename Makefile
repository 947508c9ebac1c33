# make          builds the library         make demo   runs the shop example
# make install  installs it under PREFIX   make test   runs every check
# make dist     builds the tarballs        make bench  measures dueq beside its peers
# make torture  runs the long fault run    make fuzz   runs the fuzzers
#
# FEATURES picks the stores and the `dueq` command (cli), as in `make FEATURES=sqlite` or
# `make FEATURES=`. The targets that only build or install dueq name any system package that is
# missing. Those that run something install it.

PREFIX ?= /usr/local
FEATURES ?= sqlite odbc redis cli
CARGO ?= cargo
CARGO_TARGET_DIR ?= target
export CARGO_TARGET_DIR

BUILD := build
STAGE := $(CURDIR)/$(BUILD)/prefix
NEED := scripts/need.sh

PACKAGES_odbc := unixodbc-dev
PACKAGES_sqlite := libsqlite3-dev
LIBRARY_PACKAGES := $(sort binutils gcc $(foreach feature,$(FEATURES),$(PACKAGES_$(feature))))
EXAMPLE_PACKAGES := cmake libmariadb-dev libsqlite3-dev pkg-config tzdata unixodbc-dev
TEST_PACKAGES := abigail-tools bindfs g++ git libjemalloc-dev lua-check mariadb-client-core mariadb-server-core \
	odbc-mariadb openssl python3-pip redis-tools shellcheck sqlite3 valgrind
BENCH_PACKAGES := libaprutil1-dev libatomic-queue-dev libboost-dev libck-dev libconcurrentqueue-dev \
	libevent-dev libreaderwriterqueue-dev libtbb-dev libuv1-dev \
	$(if $(shell command -v javac),,default-jdk-headless) $(if $(shell command -v npm),,npm)
PYTHON_PACKAGES := mypy==1.18.2 PyMySQL==1.1.2 ruff==0.14.0 types-PyMySQL==1.1.0.20250916
PYTHON := PYTHONPATH="$(CURDIR)/$(BUILD)/python" python3

.PHONY: all install dist stage example-tools examples demo headers abi-baseline lint test test-tools c-programs \
	test-c test-rust test-stores torture fuzz bench bench-base bench-build clean
.NOTPARALLEL:

all:
	@$(NEED) check $(LIBRARY_PACKAGES)
	$(CARGO) build --release --locked --no-default-features --features "$(FEATURES)"

install: all
	scripts/install.sh "$(CARGO_TARGET_DIR)/release" "$(DESTDIR)$(PREFIX)"

# The examples and the C tests use an installed copy, as users do.
stage: all
	@scripts/install.sh "$(CARGO_TARGET_DIR)/release" "$(STAGE)"

example-tools:
	@$(NEED) install $(LIBRARY_PACKAGES) $(EXAMPLE_PACKAGES)

examples: example-tools stage
	cmake -S c_examples -B $(BUILD)/examples -DCMAKE_PREFIX_PATH="$(STAGE)" >/dev/null
	cmake --build $(BUILD)/examples --parallel 2 >/dev/null

dist: all
	scripts/dist.sh "$(CARGO_TARGET_DIR)/release" $(BUILD)/dist

demo: examples
	@rm -rf $(BUILD)/demo && mkdir $(BUILD)/demo
	cd $(BUILD)/demo && ../examples/shop sqlite:demo.db

headers:
	DUEQ_UPDATE_HEADERS=1 $(CARGO) test --test headers

abi-baseline: stage
	tests/c/abi.sh "$(STAGE)" --update

test: test-tools lint test-c test-rust

test-tools: example-tools
	@$(NEED) install $(TEST_PACKAGES)

$(BUILD)/python: | test-tools
	rm -rf $@.new && python3 -m pip install --quiet --disable-pip-version-check --target $@.new $(PYTHON_PACKAGES)
	mv $@.new $@

lint: test-tools $(BUILD)/python
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --all-targets -- -D warnings
	$(CARGO) clippy --locked --no-default-features -- -D warnings
	$(CARGO) clippy --locked --no-default-features --features sqlite,cli -- -D warnings
	$(CARGO) fmt --check --manifest-path fuzz/Cargo.toml
	RUSTFLAGS="--cfg fuzzing" $(CARGO) clippy --locked --manifest-path fuzz/Cargo.toml -- -D warnings
	shellcheck .ci/run benches/*.sh scripts/*.sh tests/c/*.sh
	$(CC) -std=c89 -Wall -Wextra -Wpedantic -Werror -Iinclude -fsyntax-only src/ffi/dueq_classic.c
	scripts/lint-lua.sh
	$(BUILD)/python/bin/ruff check --no-cache c_examples
	$(BUILD)/python/bin/ruff format --no-cache --check c_examples
	$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy c_examples/procedures/jobs.py
	$(CARGO) build --locked
	scripts/parse-tsql.sh $(BUILD)/maxdop "$(CARGO_TARGET_DIR)/debug/dueq"

c-programs: test-tools examples $(BUILD)/python
	cmake -S tests/c -B $(BUILD)/tests -DCMAKE_PREFIX_PATH="$(STAGE)" >/dev/null
	cmake --build $(BUILD)/tests --parallel 2 >/dev/null
	PKG_CONFIG_PATH="$(STAGE)/lib/pkgconfig" $(MAKE) -s -B -C c_examples/prefork OUT="$(CURDIR)/$(BUILD)/prefork"

test-c: c-programs
	ctest --test-dir $(BUILD)/examples --output-on-failure --no-tests=error --parallel 2
	ctest --test-dir $(BUILD)/tests --output-on-failure --no-tests=error --parallel 2

test-rust: c-programs
	DUEQ_TEST_BUILD="$(CURDIR)/$(BUILD)" $(CARGO) test --locked

# ONLY picks tests by name, as in `make test-stores ONLY=sqlite::`.
test-stores: c-programs
	DUEQ_TEST_BUILD="$(CURDIR)/$(BUILD)" $(CARGO) test --locked --test stores -- $(ONLY)

torture: test-tools
	DUEQ_TORTURE_LONG=1 $(CARGO) test --locked --profile torture --test torture -- $(ONLY)

FUZZ_SECONDS ?= 60
fuzz: test-tools
	command -v cargo-fuzz >/dev/null || $(CARGO) install --locked cargo-fuzz
	for target in $$($(CARGO) fuzz list); do \
		RUSTC_BOOTSTRAP=1 $(CARGO) fuzz run $$target -- -max_total_time=$(FUZZ_SECONDS) -dict=fuzz/words.dict || exit; \
	done

# ONLY picks rows by name, as in `make bench ONLY=Ring`. BASE names a commit to compare a plain queue with.
bench: bench-build $(BUILD)/bench/beanstalkd $(if $(BASE),bench-base)
	benches/run.sh $(BUILD)/bench "$(ONLY)" "$(BASE)"

bench-base:
	rm -rf $(BUILD)/bench/base && mkdir -p $(BUILD)/bench/base/source
	git archive "$(BASE)" | tar -xm -C $(BUILD)/bench/base/source
	$(MAKE) -C $(BUILD)/bench/base/source install PREFIX="$(CURDIR)/$(BUILD)/bench/base" CARGO_TARGET_DIR=../../base-target

bench-build: test-tools stage
	@$(NEED) install $(BENCH_PACKAGES)
	cmake -S benches -B $(BUILD)/bench -DCMAKE_PREFIX_PATH="$(STAGE)" >/dev/null
	cmake --build $(BUILD)/bench --parallel 2 >/dev/null
	javac -Xlint:all -Werror -d $(BUILD)/bench benches/DelayQueuePeer.java
	cp -r benches/bullmq $(BUILD)/bench
	cd $(BUILD)/bench/bullmq && npm install --silent && npm run --silent lint

# Unpacked and not installed, since its package would start a service.
$(BUILD)/bench/beanstalkd:
	cd $(BUILD)/bench && apt-get download -qq beanstalkd && dpkg -x beanstalkd_*.deb beanstalkd

clean:
	rm -rf $(BUILD)
	$(CARGO) clean
