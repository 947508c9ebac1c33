#!/bin/sh
# The installed headers compile cleanly in each dialect, and keep to their names.
set -eu
include=$1/include
tests=$(dirname "$0")

printf '#include <dueq.h>\n#include <dueq/queue.h>\n#include <dueq.h>\n' >both.c
echo 'int main(void) { static Queue q; return enqueue(&q, 1) + dueq_sql_enqueue(0, -DUEQ_FOREVER); }' >>both.c

compile() {
    "$@" -Wall -Wextra -Wpedantic -Wundef -Werror -I"$include" -c both.c
}

for compiler in 'cc -std=c89' 'cc -std=c11' 'c++ -x c++ -std=c++98' 'c++ -x c++ -std=c++20'; do
    for size in -UMAX_SIZE -DMAX_SIZE=10 -DDUEQ_QUEUE_SIZE=50; do
        # shellcheck disable=SC2086 # The compiler comes with its options.
        compile $compiler $size
        nm both.o | grep -q ' U dueq_sql_enqueue$'
    done
done

for size in -UDUEQ_QUEUE_SIZE -DDUEQ_QUEUE_SIZE=50; do
    if compile cc -DMAX_SIZE=100 $size 2>error; then exit 1; fi
    grep -q 'MAX_SIZE is already defined and differs' error
done

if grep -E '^(#define|typedef struct) ' "$include/dueq.h" | grep -Eiv '^(#define|typedef struct) dueq_'; then
    exit 1
fi

# Every call is given bad arguments.
grep -Eho '^[a-z].*[ *](dueq_[a-z_]+|enqueue|dequeue)\(' "$include/dueq.h" "$include/dueq/queue.h" |
    grep -Eo '[a-z_]+\($' | while read -r call; do
    grep -qF "$call" "$tests/bad_arguments.c" "$tests/delivery.c" "$tests/joined.c" "$tests/expect.h" ||
        { echo "untested: $call" && exit 1; }
done
