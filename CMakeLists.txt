cmake_minimum_required(VERSION 3.24)
project(mandelroll VERSION 0.1.0 LANGUAGES C CXX)

set(MR_CUDA AUTO CACHE STRING "Build the CUDA back end: AUTO (if nvcc is found), ON or OFF")
option(MR_STRICT "Treat warnings as errors" OFF)
option(MR_TESTS "Build the tests" OFF)
set(MR_SANITIZE "" CACHE STRING "Sanitizers for host code, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

include(GNUInstallDirs)
include(kernels/device/find_cuda.cmake)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

add_library(mr_options INTERFACE)
target_include_directories(mr_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(mr_options INTERFACE
  $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE> MR_VERSION="${PROJECT_VERSION}")
set(c_options -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wdouble-promotion -Wformat=2
              -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef)
set(cxx_options -Wall -Wextra -Wpedantic -Wshadow -Wconversion)
# `inspect` reads the kernels from the program itself, with their source lines.
set(cuda_options -lineinfo --no-compress -Xcompiler=-Wall,-Wextra)
if(MR_STRICT)
  list(APPEND c_options -Werror)
  list(APPEND cxx_options -Werror)
  list(APPEND cuda_options --Werror=all-warnings -Xcompiler=-Werror)
endif()
if(MR_SANITIZE)
  list(APPEND c_options -g -fsanitize=${MR_SANITIZE} -fno-sanitize-recover=all)
  list(APPEND cxx_options -g -fsanitize=${MR_SANITIZE} -fno-sanitize-recover=all)
  target_link_options(mr_options INTERFACE -fsanitize=${MR_SANITIZE})
endif()
target_compile_options(mr_options INTERFACE
  "$<$<COMPILE_LANGUAGE:C>:${c_options}>" "$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>"
  "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")

add_subdirectory(kernels)
add_subdirectory(assets)
add_subdirectory(render)
add_subdirectory(app)
if(MR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
