# Tests in C, against an installed dueq.
cmake_minimum_required(VERSION 3.16)
project(dueq_tests C)

find_package(dueq REQUIRED)
find_package(Threads REQUIRED)
find_program(VALGRIND valgrind REQUIRED)
find_library(JEMALLOC libjemalloc_pic.a REQUIRED)

set(CMAKE_C_STANDARD 11)
add_compile_options(-g -O1 -Wall -Wextra -Wpedantic -Werror)
add_compile_definitions(_GNU_SOURCE)
enable_testing()

set(scratch ${CMAKE_CURRENT_SOURCE_DIR}/in_scratch.sh)
set(valgrind ${VALGRIND} --quiet --error-exitcode=1 --leak-check=full --fair-sched=yes)

# Runs NAME.c with the arguments that follow: linked statically, and shared under Valgrind.
function(c_test name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} dueq::dueq Threads::Threads)
  add_executable(${name}_static ${name}.c)
  target_link_libraries(${name}_static dueq::static Threads::Threads)
  add_test(NAME ${name}_static COMMAND ${scratch} $<TARGET_FILE:${name}_static> ${ARGN})
  add_test(NAME ${name}_valgrind COMMAND ${scratch} ${valgrind} $<TARGET_FILE:${name}> ${ARGN})
  set_tests_properties(${name}_static ${name}_valgrind PROPERTIES TIMEOUT 300)
endfunction()

# Runs a command in a directory of its own, for a program that Valgrind would disturb.
function(plain_test name)
  add_test(NAME ${name} COMMAND ${scratch} ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 120)
endfunction()

# Runs NAME.sh, with the installed prefix as its argument.
function(script_test name)
  add_test(NAME ${name} COMMAND ${scratch} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh ${dueq_DIR}/../../..)
endfunction()

c_test(asynchronous sqlite:test.db)
c_test(bad_arguments sqlite:test.db)
c_test(calls sqlite:test.db)
c_test(cancellation sqlite:test.db)
c_test(classic)
c_test(delivery sqlite:test.db)
c_test(event_loop sqlite:test.db)
c_test(fork sqlite:test.db)
c_test(joined sqlite:test.db)
target_link_libraries(joined odbc sqlite3)
c_test(ring_misuse)
# Valgrind needs this to resume a thread after a page fault.
set_tests_properties(ring_misuse_valgrind PROPERTIES
  ENVIRONMENT VALGRIND_OPTS=--px-default=allregs-at-mem-access)
c_test(signals sqlite:test.db)
c_test(time_zone sqlite:test.db)
c_test(workers sqlite:test.db)
# Its leases are shorter than Valgrind's pauses.
add_executable(poison poison.c)
target_link_libraries(poison dueq::dueq Threads::Threads)
plain_test(poison $<TARGET_FILE:poison> sqlite:test.db)
script_test(abi)
script_test(headers)
script_test(manual)
script_test(linking)
script_test(packaging)
# These two build the library again, in one shared directory.
set_tests_properties(linking packaging PROPERTIES
  RESOURCE_LOCK cargo ENVIRONMENT CARGO_TARGET_DIR=${CMAKE_CURRENT_BINARY_DIR}/cargo)

# These are about a SQLite file and the program's own use of it.
foreach(name closed_descriptors fork_own_sqlite wal_reset)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} dueq::dueq sqlite3)
  add_test(NAME ${name} COMMAND ${scratch} $<TARGET_FILE:${name}>)
endforeach()
target_sources(wal_reset PRIVATE checkpoint_pauses.c)

# The store tests run those of these that have no test below.
foreach(name callback_thread driver_login few_descriptors fork_in_handler fork_silent_server memory_cap
    order_events outage sigpipe sql_dequeue stop_in_outage)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} dueq::dueq Threads::Threads)
endforeach()

foreach(case broken_pipe child crash large_frame)
  plain_test(callback_thread_${case}
    sh -c "ulimit -s 65536 && exec \"$0\" ${case}" $<TARGET_FILE:callback_thread>)
endforeach()

plain_test(fork_in_handler $<TARGET_FILE:fork_in_handler>)

add_library(mock_driver MODULE mock_driver.c)
set_target_properties(driver_login PROPERTIES ENABLE_EXPORTS ON)
plain_test(driver_login $<TARGET_FILE:driver_login> odbc:Driver=$<TARGET_FILE:mock_driver>)

# A static jemalloc has fork handlers of its own, which lock the allocator.
foreach(kind dueq static)
  add_executable(fork_jemalloc_${kind} fork.c)
  target_link_libraries(fork_jemalloc_${kind} dueq::${kind} ${JEMALLOC} Threads::Threads m)
  target_link_options(fork_jemalloc_${kind} PRIVATE -Wl,--undefined=mallctl)
  plain_test(fork_jemalloc_${kind} $<TARGET_FILE:fork_jemalloc_${kind}> sqlite:test.db)
endforeach()

add_executable(classic_sized classic.c)
target_compile_definitions(classic_sized PRIVATE DUEQ_QUEUE_SIZE=37)
target_link_libraries(classic_sized dueq::dueq Threads::Threads)
add_test(NAME classic_sized COMMAND classic_sized)
