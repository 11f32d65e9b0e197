/* The plain numbers that every Mandelbrot kernel takes, and the field that it writes. */
#ifndef MR_KERNELS_MANDELBROT_COMMON_SLICE_H
#define MR_KERNELS_MANDELBROT_COMMON_SLICE_H

#include <stdbool.h>
#include <stdint.h>

/* One pixel of a field. A field is a picture before colouring. */
struct __attribute__((aligned(8))) mr_sample {
    uint32_t count;  /* the first n with |z(n)| > bailout, or 0 */
    float magnitude; /* |z(count)|^2, from which colouring takes the smooth fraction */
};

/* This `magnitude` marks a pending pixel: one that a later slice must continue. */
#define MR_PENDING (-1.0F)

struct __attribute__((aligned(16))) mr_point {
    double x, y;
};

/* In the Mandelbrot set a pixel is c, and z(0) is 0. In a Julia set it is z(0), and c is fixed. */
struct mr_julia {
    double re, im; /* c; both are 0 unless `is_set` */
    bool is_set;
};

/* Maps the field's pixel (column, row) to a point, by u = u0 + column and v = v0 + dv * row. */
struct mr_plane {
    double re, im; /* the centre */
    double a, b;   /* a pixel's width times cos(angle), and times sin(angle) */
    double u0, v0, dv;
    double bailout;
    struct mr_julia julia;
};

/* The pixels of a CUDA block. Tiles are best cut at multiples of these. */
#define MR_BLOCK_COLUMNS 16U
#define MR_BLOCK_ROWS 8U

/* A warp covers 8x4 pixels, whose counts are more alike than a row's; a block is 2x2 warps. */
#define MR_WARP_COLUMNS 8U

struct mr_tile {
    uint32_t x, y, width, height;
};

/*
 * A slice is one launch: iterations first + 1 to last, for the pixels of a tile. If first > 0 it
 * loads the pending pixels from `state`; if last < limit it saves them there. A slice that does
 * neither needs no `state` or `pending`. All pointers are device memory.
 */
struct mr_slice {
    struct mr_plane plane;
    double bailout_squared;
    struct mr_tile tile;
    uint32_t first, last, limit;
    uint32_t pitch; /* samples in a row of the field */
    struct mr_sample *field;
    struct mr_point *state; /* one for each pixel of the tile */
    uint32_t *pending;      /* the kernel adds the lanes that pending pixels will keep busy */
};

#endif
