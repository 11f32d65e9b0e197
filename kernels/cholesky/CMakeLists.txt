# The program and the library share the objects of `tuned`, so `bench` times the library's code.
mr_kernel_objects(mr_cholesky_shared tuned.c)
mr_kernel_objects(mr_cholesky_host variants.c cpu/loop_forms.c)
target_compile_options(mr_cholesky_host PRIVATE -fno-math-errno)
if(MR_SANITIZE) # checked and fully unrolled, the loop forms would take minutes to compile
  set_source_files_properties(cpu/loop_forms.c PROPERTIES COMPILE_OPTIONS -O0)
endif()
mr_cpu_kernel_objects(mr_cholesky_test_matrices cpu/test_matrices.c)
mr_cpu_kernel_objects(mr_cholesky_tuned cpu/tuned.c)
set_source_files_properties(cpu/tuned.c PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

add_library(cholesky SHARED library/library.c ../device/thread_pool.c ../error.c
  $<TARGET_OBJECTS:mr_cholesky_shared>
  $<TARGET_OBJECTS:mr_cholesky_tuned_portable> $<TARGET_OBJECTS:mr_cholesky_tuned_avx2>
  $<TARGET_OBJECTS:mr_cholesky_tuned_avx512>)
target_link_libraries(cholesky PRIVATE $<BUILD_INTERFACE:mr_options> Threads::Threads m)

if(MR_HAVE_CUDA)
  mr_kernel_objects(mr_cholesky_tuned_cuda cuda/tuned_f64.cu cuda/tuned_f32.cu cuda/solve.cu)
  mr_kernel_objects(mr_cholesky_cuda
    cuda/factor.cu cuda/guarded.cu cuda/triangular.cu cuda/rolled.cu cuda/test_matrices.cu)
  target_sources(cholesky PRIVATE library/enqueue.c $<TARGET_OBJECTS:mr_cholesky_tuned_cuda>)
  target_link_libraries(cholesky PRIVATE CUDA::cudart_static stdc++)
  find_path(cusolver_headers cusolverDn.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE)
else()
  target_sources(cholesky PRIVATE library/enqueue_absent.c)
endif()

if(cusolver_headers)
  mr_kernel_objects(mr_cusolver cusolver.c)
  target_link_libraries(mr_cusolver PRIVATE CUDA::cudart_static)
  target_compile_definitions(mr_cusolver PRIVATE MR_CUDA_LIBRARY_FOLDER="${CUDAToolkit_LIBRARY_DIR}")
else()
  mr_kernel_objects(mr_cusolver cusolver_absent.c)
endif()

set_target_properties(cholesky PROPERTIES OUTPUT_NAME mandelroll_cholesky SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# Binding a function on its first call would save every vector register on the caller's stack.
target_link_options(cholesky PRIVATE -Wl,-z,now
  "-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/library/exports.map")
target_include_directories(cholesky INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/library> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(mandelroll-config-version.cmake COMPATIBILITY AnyNewerVersion)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mandelroll)
install(TARGETS cholesky EXPORT mandelroll)
install(DIRECTORY library/mandelroll TYPE INCLUDE)
install(EXPORT mandelroll NAMESPACE mandelroll:: FILE mandelroll-config.cmake DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/mandelroll-config-version.cmake DESTINATION ${package_folder})
