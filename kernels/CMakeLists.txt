# C refers to the CUDA kernels weakly, which would not pull them out of an archive. So these are
# object libraries, and mr_kernels hands their objects to every program that links it.
add_library(mr_kernels INTERFACE)
target_link_libraries(mr_kernels INTERFACE mr_options Threads::Threads m)

function(mr_kernel_objects target)
  add_library(${target} OBJECT ${ARGN})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(${target} PRIVATE mr_options)
  target_link_libraries(mr_kernels INTERFACE $<TARGET_OBJECTS:${target}>)
  add_dependencies(mr_kernels ${target})
endfunction()

# Compiles the files once for each instruction set, as PREFIX_portable, _avx2 and _avx512.
function(mr_cpu_kernel_objects prefix)
  foreach(isa portable avx2 avx512)
    mr_kernel_objects(${prefix}_${isa} ${ARGN})
    target_compile_definitions(${prefix}_${isa} PRIVATE MR_ISA=${isa})
    target_compile_options(${prefix}_${isa} PRIVATE -fno-math-errno -fno-trapping-math)
  endforeach()
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(${prefix}_avx2 PRIVATE -mavx2 -mfma)
    target_compile_options(${prefix}_avx512 PRIVATE -mavx512f -mavx512dq -mavx512vl -mfma)
  endif()
endfunction()

mr_kernel_objects(mr_kernels_host
  error.c
  mandelbrot/blend.c
  device/fp64_ceiling.c device/cpu.c device/device.c device/nvml.c device/thread_pool.c
  mandelbrot/field_passes.c mandelbrot/float_rounding.c mandelbrot/variants.c)

file(GLOB mandelbrot_cpu CONFIGURE_DEPENDS mandelbrot/cpu/*.c)
set_source_files_properties(${mandelbrot_cpu} PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
list(FILTER mandelbrot_cpu EXCLUDE REGEX "/unrolled_tested.c$") # AVX-512 uses the AVX2 build of it
mr_cpu_kernel_objects(mr_kernels device/fp64_ceiling_cpu.c ${mandelbrot_cpu})
target_sources(mr_kernels_portable PRIVATE mandelbrot/cpu/unrolled_tested.c)
target_sources(mr_kernels_avx2 PRIVATE mandelbrot/cpu/unrolled_tested.c)

if(MR_HAVE_CUDA)
  file(GLOB mandelbrot_cuda CONFIGURE_DEPENDS mandelbrot/cuda/*.cu)
  set_source_files_properties(${mandelbrot_cuda} PROPERTIES COMPILE_OPTIONS --fmad=false)
  mr_kernel_objects(mr_kernels_cuda
    device/fp64_ceiling.cu device/cuda.c device/cuda_call.c device/cuda_interruptions.c
    device/launch_delay.cu device/memory_digest.cu ${mandelbrot_cuda})
  string(REPLACE ";" " " architectures "${CMAKE_CUDA_ARCHITECTURES}")
  string(REGEX REPLACE "([0-9]+[a-z]?)-virtual" "compute_\\1" architectures "${architectures}")
  string(REGEX REPLACE "(^| )([0-9]+[a-z]?)(-real)?" "\\1sm_\\2" architectures "${architectures}")
  set_source_files_properties(device/cuda.c PROPERTIES COMPILE_DEFINITIONS
    "MR_NVCC_VERSION=\"${CMAKE_CUDA_COMPILER_VERSION}\";MR_CUDA_ARCHITECTURES=\"${architectures}\"")
  target_link_libraries(mr_kernels_cuda PRIVATE CUDA::cudart_static)
  target_link_libraries(mr_kernels INTERFACE CUDA::cudart_static stdc++)
else()
  mr_kernel_objects(mr_kernels_no_cuda device/cuda_absent.c)
endif()

add_subdirectory(cholesky)
