#!/bin/bash
# Usage: run.sh BUILT [WORDS [BASE]]
# Starts throwaway servers on loopback, with their files under BUILT, and runs the benchmark.
# BASE names the commit whose library is in BUILT/base.
set -euo pipefail
built=$(realpath "$1")
data=$(mktemp -d "$built/data.XXXX")
servers=()
cd "$data"

redis_port=15379
export BENCH_BEANSTALKD_PORT=15300 BENCH_MARIADB_PORT=15306
export BENCH_REDIS=redis://127.0.0.1:$redis_port
export BENCH_ODBC="odbc:Driver=MariaDB Unicode;Server=127.0.0.1;Port=$BENCH_MARIADB_PORT;UID=root;Database=bench"
export BENCH_JAVA="java -cp '$built' DelayQueuePeer"
export BENCH_BULLMQ="node '$built/bullmq/peer.mjs' $redis_port"
export BENCH_BASE=${3-} BENCH_CYCLE="'$built/cycle'" BENCH_BASE_CYCLE="LD_LIBRARY_PATH='$built/base/lib' '$built/cycle'"
export BENCH_WAKE="'$built/wake'" BENCH_BASE_WAKE="LD_LIBRARY_PATH='$built/base/lib' '$built/wake'"
# In memory, so that counting a sync dirties no page of the disk being synced.
BENCH_SYNCS=$(mktemp -p /dev/shm)
trap 'kill -KILL "${servers[@]}"; wait 2>/dev/null; rm -rf "$data" "$BENCH_SYNCS"' EXIT
truncate --size 8 "$BENCH_SYNCS"
export BENCH_SYNCS LD_PRELOAD=$built/libcount_syncs.so

mkdir beanstalkd
"$built/beanstalkd/usr/bin/beanstalkd" -l 127.0.0.1 -p $BENCH_BEANSTALKD_PORT -b beanstalkd -f 0 &
servers+=($!)
(exec -a redis-server redis-check-rdb --bind 127.0.0.1 --port $redis_port --appendonly yes --appendfsync always --save '') >redis.log &
servers+=($!)
export BENCH_REDIS_PID=$!
mariadb_options=(--no-defaults --datadir="$data/mariadb" --tmpdir="$data")
mariadb-install-db "${mariadb_options[@]}" --auth-root-authentication-method=normal >mariadb.log 2>&1
/usr/sbin/mariadbd "${mariadb_options[@]}" --user=root --bind-address=127.0.0.1 \
    --port=$BENCH_MARIADB_PORT --socket=socket --innodb-buffer-pool-size=1G >>mariadb.log 2>&1 &
servers+=($!)
export BENCH_MARIADB_PID=$!
until mariadb --no-defaults --socket=mariadb/socket -uroot -e "$(printf 'CREATE DATABASE bench%s;' '' _small _loads _loops _now _base)" 2>/dev/null; do
    kill -0 "${servers[@]}"
    sleep 0.2
done

"$built/bench" "${2-}" | tee "$built/performance.md"
cp performance.svg "$built"
