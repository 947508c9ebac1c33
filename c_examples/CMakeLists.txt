# Build against an installed dueq:
#   cmake -S c_examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build/examples
cmake_minimum_required(VERSION 3.16)
project(dueq_examples C)

find_package(dueq 0.2 REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)

set(CMAKE_C_STANDARD 11)
add_compile_options(-O2 -Wall -Wextra -Wpedantic -Werror)
enable_testing()

# Builds NAME.c, and tests that it succeeds, with the arguments that follow, and prints EXPECTED.
function(example name expected)
  if(NOT TARGET ${name})
    add_executable(${name} ${name}.c)
  endif()
  target_link_libraries(${name} dueq::dueq Threads::Threads)
  add_test(NAME ${name}
    COMMAND sh -c [[cd "$(mktemp -d)" && "$@" && echo succeeded; rm -r "$PWD"]]
            run $<TARGET_FILE:${name}> ${ARGN})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}.*succeeded" TIMEOUT 120)
endfunction()

add_library(database STATIC database.c)
target_link_libraries(database dueq::dueq SQLite::SQLite3 odbc)
add_executable(shop shop/main.c shop/one_commit.c shop/open.c shop/table.c shop/three_steps.c shop/traffic.c)
target_link_libraries(shop database)
add_executable(event_loop event_loop.c shop/traffic.c)
add_executable(transaction transaction.c)
target_link_libraries(transaction database)

# These need a server or each other, so the store tests run them.
foreach(name consumer producer)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} dueq::dueq)
endforeach()

add_executable(jobs procedures/jobs.c)
target_link_libraries(jobs database)

# This one uses no part of the library.
find_package(PkgConfig REQUIRED)
pkg_check_modules(MARIADB REQUIRED IMPORTED_TARGET libmariadb)
add_executable(native_mariadb procedures/native_mariadb.c)
target_link_libraries(native_mariadb PkgConfig::MARIADB)

example(classic "full after 10\n0 1 2 3 4 5 6 7 8 9 10 11 12\n")
example(ring "sum 10000100000\n")
example(delay "^10\n15\n20\n")
example(order_numbers "11101000001[0-9]+00000003: city 110100" sqlite:example.db)
example(transaction "00000001 rolled back\n[0-9]+00000001 committed\n[0-9]+00000001 expired" sqlite:example.db)
example(auction "sold to bidder 3" sqlite:example.db)
example(reminder "reminder 3: stand up\ncancelled" sqlite:example.db)
example(notify "order-1 paid: HTTP 503\n.*order-1 paid: HTTP 200\n.*order-1 refunded: HTTP 200" sqlite:example.db)
example(event_loop "2000 orders placed: 1[0-9]+ paid and [0-9]+ expired" sqlite:example.db)
example(shop "2000 orders placed, numbered 1 to 2000" sqlite:example.db)
