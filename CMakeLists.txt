# For FetchContent and add_subdirectory. It builds dueq with Cargo, and defines the targets that
# find_package(dueq) would.
cmake_minimum_required(VERSION 3.16)
project(dueq NONE)

set(DUEQ_FEATURES "sqlite odbc redis" CACHE STRING "The stores to build, separated by spaces")
set(DUEQ_CARGO_TARGET_DIR ${PROJECT_BINARY_DIR}/cargo CACHE PATH "Where Cargo builds")
find_program(DUEQ_MAKE NAMES gmake make)

set(prefix ${PROJECT_BINARY_DIR}/prefix)
add_custom_target(dueq_build
  COMMAND ${DUEQ_MAKE} --silent install DESTDIR= PREFIX=${prefix}
          FEATURES=${DUEQ_FEATURES} CARGO_TARGET_DIR=${DUEQ_CARGO_TARGET_DIR}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  BYPRODUCTS ${prefix}/lib/libdueq.so ${prefix}/lib/libdueq.a
             ${prefix}/lib/libdueq_classic.so ${prefix}/lib/libdueq_classic.a
  VERBATIM)

function(dueq_import target kind file)
  add_library(${target} ${kind} IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${prefix}/lib/${file})
  target_include_directories(${target} INTERFACE ${PROJECT_SOURCE_DIR}/include)
  add_dependencies(${target} dueq_build)
endfunction()

dueq_import(dueq::dueq SHARED libdueq.so)
dueq_import(dueq::static STATIC libdueq.a)
dueq_import(dueq::classic SHARED libdueq_classic.so)
dueq_import(dueq::classic_static STATIC libdueq_classic.a)
target_link_libraries(dueq::classic INTERFACE dueq::dueq)
target_link_libraries(dueq::classic_static INTERFACE dueq::static)

if(DUEQ_FEATURES MATCHES sqlite)
  target_link_libraries(dueq::static INTERFACE sqlite3)
endif()
if(DUEQ_FEATURES MATCHES odbc)
  target_link_libraries(dueq::static INTERFACE odbc)
endif()
target_link_libraries(dueq::static INTERFACE pthread dl m)
