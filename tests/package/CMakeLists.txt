cmake_minimum_required(VERSION 3.16)
project(example C)

find_package(mandelroll REQUIRED)
add_executable(example example.c)
target_link_libraries(example PRIVATE mandelroll::cholesky)
