# For FetchContent and add_subdirectory. It builds dueq with Cargo, and defines dueq::dueq and
# dueq::static as find_package(dueq) would.
cmake_minimum_required(VERSION 3.16)
project(dueq NONE)

set(DUEQ_FEATURES "sqlite odbc redis" CACHE STRING "The stores to build, separated by spaces")
set(DUEQ_CARGO_TARGET_DIR ${PROJECT_BINARY_DIR}/cargo CACHE PATH "Where Cargo builds")
find_program(DUEQ_MAKE NAMES gmake make)

set(prefix ${PROJECT_BINARY_DIR}/prefix)
# NEED=true keeps the Makefile from installing system packages.
add_custom_target(dueq_build
  COMMAND ${DUEQ_MAKE} --silent install NEED=true DESTDIR= PREFIX=${prefix}
          FEATURES=${DUEQ_FEATURES} CARGO_TARGET_DIR=${DUEQ_CARGO_TARGET_DIR}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  BYPRODUCTS ${prefix}/lib/libdueq.so ${prefix}/lib/libdueq.a
  VERBATIM)

add_library(dueq::dueq SHARED IMPORTED GLOBAL)
add_library(dueq::static STATIC IMPORTED GLOBAL)
set_target_properties(dueq::dueq PROPERTIES IMPORTED_LOCATION ${prefix}/lib/libdueq.so)
set_target_properties(dueq::static PROPERTIES IMPORTED_LOCATION ${prefix}/lib/libdueq.a)
foreach(target dueq::dueq dueq::static)
  target_include_directories(${target} INTERFACE ${PROJECT_SOURCE_DIR}/include)
  add_dependencies(${target} dueq_build)
endforeach()

if(DUEQ_FEATURES MATCHES sqlite)
  target_link_libraries(dueq::static INTERFACE sqlite3)
endif()
if(DUEQ_FEATURES MATCHES odbc)
  target_link_libraries(dueq::static INTERFACE odbc)
endif()
target_link_libraries(dueq::static INTERFACE pthread dl m)
