pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
# Debian's own comes first, since it is the one that sees Debian's NumPy and Pillow.
find_program(MR_PYTHON python3 HINTS /usr/bin REQUIRED)

add_library(mr_test_support STATIC support/deep_move_doubles.c support/deep_move_floats.c
  support/deep_views.c support/oracle.c support/support.c
  support/viewer_fixture.c)
target_link_libraries(mr_test_support PUBLIC mr_app PkgConfig::CMOCKA)
target_compile_options(mr_test_support PUBLIC -ffp-contract=off)

function(mr_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 400)
  # Tests that work to a time limit, drive a window or use a card have the machine to themselves.
  if(name MATCHES "measure|sweep_trial|race|window|desktop|clipboard|export|long_run|_cuda$")
    set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
  endif()
endfunction()

function(mr_test_program source)
  get_filename_component(program ${source} NAME_WE)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE mr_test_support)
  set(program ${program} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/test_*.c)
if(MR_HAVE_CUDA)
  list(APPEND sources unit/cuda_messages.c)
endif()
foreach(source IN LISTS sources)
  mr_test_program(${source})
  mr_test(${program} ${program})
endforeach()

# In a folder of its own, so that no other program can take it for the driver's.
add_library(nvml_stand_in SHARED support/nvml_stand_in.c)
set_target_properties(nvml_stand_in PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/nvml")
target_link_libraries(test_nvml PRIVATE -Wl,--no-as-needed nvml_stand_in)

# The driver and CUPTI, as `tune` sees them from inside a program.
find_path(MR_CUPTI_HEADERS cupti.h HINTS ${CUDAToolkit_INCLUDE_DIRS}
  "${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI/include")
if(MR_HAVE_CUDA AND MR_CUPTI_HEADERS)
  add_library(cupti_stand_in MODULE tune/cupti_stand_in.c)
  target_include_directories(cupti_stand_in SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} "${MR_CUPTI_HEADERS}")
  target_compile_definitions(cupti_stand_in PRIVATE _GNU_SOURCE)
  set_target_properties(cupti_stand_in PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()

# One suite for every back end.
file(GLOB sources CONFIGURE_DEPENDS kernels/test_*.c)
foreach(source IN LISTS sources)
  mr_test_program(${source})
  # "cpu" means the best instruction set. Only the suites of vectorised code run with AVX2 as well.
  set(devices cpu portable cuda)
  if(program MATCHES "^test_(mandelbrot|deep|cholesky(_solve)?)$")
    list(APPEND devices avx2)
  endif()
  foreach(device IN LISTS devices)
    mr_test(${program}_${device} ${program} ${device})
  endforeach()
endforeach()

mr_test_program(kernels/bench_colour.c)

pkg_check_modules(LAPACKE REQUIRED IMPORTED_TARGET lapacke)
add_executable(bench_lapack kernels/bench_lapack.c)
foreach(program test_cholesky test_cholesky_solve bench_lapack)
  target_link_libraries(${program} PRIVATE mr_test_support cholesky PkgConfig::LAPACKE)
endforeach()

if(MR_HAVE_CUDA)
  add_executable(busy_card support/busy_card.cu)
  add_executable(mandelroll_faulty ../app/main.c viewer/cuda_faults.c)
  target_link_libraries(mandelroll_faulty PRIVATE mr_app)
  foreach(call cudaGetDeviceCount cudaGLGetDevices cudaGraphicsGLRegisterBuffer
               cudaGraphicsMapResources cudaHostRegister cudaHostUnregister cudaEventElapsedTime
               cudaGetLastError)
    target_link_options(mandelroll_faulty PRIVATE -Wl,--wrap=${call})
  endforeach()
endif()

if(MR_HAVE_CUDA AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.5) # for green contexts
  add_executable(mandelroll_slow ../app/main.c viewer/cuda_slow.c)
  target_link_libraries(mandelroll_slow PRIVATE mr_app)
  foreach(call cudaStreamCreateWithPriority mr_device_run mr_variant_run_deep)
    target_link_options(mandelroll_slow PRIVATE -Wl,--wrap=${call})
  endforeach()
endif()

add_executable(mandelroll_extra ../app/main.c extra_kernel/register.c
  $<$<BOOL:${MR_HAVE_CUDA}>:extra_kernel/extra.cu>)
target_link_libraries(mandelroll_extra PRIVATE mr_app)
target_compile_options(mandelroll_extra PRIVATE
  $<IF:$<COMPILE_LANGUAGE:CUDA>,--fmad=false,-ffp-contract=off>)

add_executable(mandelroll_monkey ../app/main.c viewer/monkey.c)
target_link_libraries(mandelroll_monkey PRIVATE mr_app)
target_link_options(mandelroll_monkey PRIVATE
  -Wl,--wrap=SDL_PollEvent,--wrap=SDL_WaitEventTimeout,--wrap=mr_actions_request)

add_executable(mandelroll_spoiled ../app/main.c viewer/spoiled_device.c)
target_link_libraries(mandelroll_spoiled PRIVATE mr_app)
target_link_options(mandelroll_spoiled PRIVATE
  -Wl,--wrap=mr_variant_run,--wrap=mr_variant_run_deep,--wrap=mr_device_read_clock)

function(mr_python_test script device)
  get_filename_component(name ${script} NAME_WE)
  mr_test(${name}_${device} ${CMAKE_COMMAND} -E env MR_PROGRAM=$<TARGET_FILE:mandelroll>
    MR_TEST_DEVICE=${device} MR_SANITIZED=${MR_SANITIZE} ${MR_PYTHON} -B ${script})
endfunction()

# The glob only makes a new file cause a configure: tests/suites says what runs where.
file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py viewer/test_*.py)
foreach(device cpu cuda)
  execute_process(COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/suites" ${device}
    OUTPUT_VARIABLE suites COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^\n]+\\.py" scripts "${suites}")
  foreach(script IN LISTS scripts)
    mr_python_test("${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${device})
  endforeach()
endforeach()
