cmake_minimum_required(VERSION 3.20)
project(linebench VERSION 1.2.0 DESCRIPTION "A benchmark harness for line counters" LANGUAGES C)

option(LINEBENCH_SANITIZE "Build the host under AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(LINEBENCH_WERROR "Treat compiler warnings as errors" OFF)
option(LINEBENCH_TEST_PROGRAMS "Build the programs that the specs and benchmarks run" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${LINEBENCH_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)

# Beside the program in the build tree, beside its bin/ once installed.
set(PRIVATE_DIR lib/linebench)

find_package(Threads REQUIRED)
if(LINEBENCH_PORTABLE)
  include(host/portable/portable.cmake)
endif()
include(host/cmake/sources.cmake)
if(WIN32)
  include(host/cmake/windows.cmake)
else()
  include(host/cmake/lua.cmake)
endif()

# What the program shares with the modules that it loads.
add_library(host_settings INTERFACE)
target_include_directories(host_settings INTERFACE host)
target_include_directories(host_settings SYSTEM INTERFACE ${LUA_INCLUDE_DIR})
if(LINEBENCH_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
  target_compile_options(host_settings INTERFACE ${sanitizers})
  target_link_options(host_settings INTERFACE ${sanitizers})
endif()

if(WIN32)
  system_sources(platform_sources host/win32)
else()
  system_sources(platform_sources host/posix)
endif()
system_sources(portable_sources host)
system_sources(binding_sources host/bindings)

add_executable(linebench ${portable_sources} ${binding_sources} ${platform_sources})
target_compile_definitions(linebench PRIVATE
  LINEBENCH_VERSION="${PROJECT_VERSION}"
  LINEBENCH_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}"
  LINEBENCH_PRIVATE_DIR="${PRIVATE_DIR}")
target_link_libraries(linebench PRIVATE host_settings Threads::Threads)
install(TARGETS linebench RUNTIME DESTINATION bin)

foreach(source IN LISTS binding_sources)
  get_filename_component(name ${source} NAME_WE)
  list(APPEND PRELOADED host.${name})
endforeach()

if(NOT WIN32)
  set_target_properties(linebench PROPERTIES ENABLE_EXPORTS ON)
  include(host/cmake/lua_libraries.cmake)
endif()
include(host/cmake/modules.cmake)
include(host/cmake/embed.cmake)
target_link_libraries(linebench PRIVATE ${LUA_LIBRARIES} ${CMAKE_DL_LIBS})

if(NOT WIN32)
  include(host/cmake/spawner.cmake)
endif()
if(LINEBENCH_TEST_PROGRAMS)
  include(host/cmake/test_programs.cmake)
endif()

include(host/cmake/install.cmake)
include(host/cmake/package.cmake)
