# What is installed beside the program, and the .deb that holds it all.
add_executable(write_man_page write_man_page.c)
target_link_libraries(write_man_page PRIVATE mr_app)
add_custom_command(OUTPUT mandelroll.1.gz
  COMMAND write_man_page > mandelroll.1
  COMMAND gzip -9nf mandelroll.1
  DEPENDS write_man_page)
add_custom_target(man_page ALL DEPENDS mandelroll.1.gz)

install(FILES "${CMAKE_CURRENT_BINARY_DIR}/mandelroll.1.gz" DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES mandelroll.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ../../assets/icon.png RENAME mandelroll.png
  DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/256x256/apps)
install(FILES ../../README.md TYPE DOC)
install(DIRECTORY ../../docs TYPE DOC)
# The program holds the font, whose licence asks that its notice go with it.
# The notice is read from the font file, since slim systems empty /usr/share/doc. They keep files
# named `copyright`, so ours has that name.
file(STRINGS "${MR_FONT}" notice NEWLINE_CONSUME LIMIT_COUNT 1 REGEX "Permission is hereby granted")
if(NOT notice)
  message(NOTICE "Warning: ${MR_FONT} holds no licence; add its notice to any package that you make.")
endif()
string(REPLACE "\\;" ";" notice "${notice}")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/copyright"
  "The program holds the font DejaVu Sans Mono, under this notice.\n\n${notice}\n")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/copyright" TYPE DOC)
install(DIRECTORY ../../assets/examples DESTINATION ${CMAKE_INSTALL_DOCDIR}/assets)

set(CPACK_PACKAGE_CONTACT "The Mandelroll project" CACHE STRING "The .deb's Maintainer field")
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Mandelbrot explorer that measures loop unrolling on a GPU")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Mandelroll explores the Mandelbrot set to any depth, and writes pictures and
films. It times its kernels against each other, shows their machine code, and
finds the best unroll factor for a loop of yours. With no NVIDIA card it runs
on the CPU. The package also holds its batched Cholesky library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also has the package run ldconfig
# dpkg-shlibdeps misses GL, which is opened at run time, and the SDL version that preciseY needs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libegl1, libsdl2-2.0-0 (>= 2.0.18)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "hicolor-icon-theme, g++") # to try a user's loop on the CPU
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, nvidia-cuda-toolkit (>= 12) | cuda-toolkit")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS # whatever the packager's umask is
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
