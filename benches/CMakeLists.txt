cmake_minimum_required(VERSION 3.16)
project(dueq_bench C CXX)

find_package(dueq REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PEERS REQUIRED IMPORTED_TARGET apr-1 apr-util-1 ck libevent libmariadb libuv sqlite3 tbb)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
add_compile_options(-O2 -Wall -Wextra -Werror)

add_executable(bench main.cpp backlog.cpp ck_ring.c classic.cpp delay.cpp delivery.cpp durable.cpp loops.cpp orders.cpp ring.cpp)
target_compile_definitions(bench PRIVATE NDEBUG)
target_link_libraries(bench dueq::dueq PkgConfig::PEERS Threads::Threads)
foreach(name cycle wake)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} dueq::dueq Threads::Threads)
  # LD_LIBRARY_PATH must be able to name another build.
  target_link_options(${name} PRIVATE -Wl,--enable-new-dtags)
endforeach()
add_library(count_syncs SHARED count_syncs.c)
