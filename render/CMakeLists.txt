pkg_check_modules(RENDER REQUIRED IMPORTED_TARGET GLOBAL mpfr libpng zlib jansson>=2.13
  tomlplusplus>=3 glib-2.0>=2.72 uchardet)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
list(FILTER sources EXCLUDE REGEX "/gl/[^/]*$")
add_library(mr_render STATIC ${sources})
target_link_libraries(mr_render PUBLIC mr_kernels mr_assets PkgConfig::RENDER)

pkg_check_modules(WINDOW REQUIRED IMPORTED_TARGET GLOBAL sdl2>=2.0.18 SDL2_ttf>=2.0.18 epoxy
  x11)
file(GLOB sources CONFIGURE_DEPENDS gl/*.c)
if(MR_HAVE_CUDA)
  list(FILTER sources EXCLUDE REGEX "/cuda_interop_absent.c$")
else()
  list(FILTER sources EXCLUDE REGEX "/cuda_interop.c$")
endif()
add_library(mr_gl STATIC ${sources})
target_link_libraries(mr_gl PUBLIC mr_render PkgConfig::WINDOW)
pkg_check_modules(FONTCONFIG REQUIRED IMPORTED_TARGET GLOBAL fontconfig)
target_link_libraries(mr_gl PRIVATE PkgConfig::FONTCONFIG)
# SDL.h would bring in every x86 intrinsic, which is most of the time that its users take to compile.
target_compile_definitions(mr_gl PUBLIC SDL_DISABLE_IMMINTRIN_H)
