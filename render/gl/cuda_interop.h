/*
 * A GL buffer shared with CUDA: cuda_interop.c, or cuda_interop_absent.c in a build without CUDA.
 * Call these only on the thread where the GL context is current.
 */
#ifndef MR_RENDER_GL_CUDA_INTEROP_H
#define MR_RENDER_GL_CUDA_INTEROP_H

#include "kernels/mandelbrot/field_passes.h"

/* The CUDA card that draws the current context. */
bool mr_cuda_interop_find_card(int *index, struct mr_error *error);

/* Registers the buffer, which must keep its size until it is released. NULL on failure. */
void *mr_cuda_interop_register(struct mr_device *device, unsigned buffer, struct mr_error *error);
void mr_cuda_interop_release(struct mr_device *device, void *registration);

/* Maps the buffer, colours into it in place of `colouring.pixels`, and unmaps it. */
bool mr_cuda_interop_colour(struct mr_device *device, void *registration,
                            struct mr_colouring colouring, double *elapsed_ms,
                            struct mr_error *error);

/* Pins host memory, so that the card can write to it directly. False if CUDA refuses. */
bool mr_cuda_interop_pin(struct mr_device *device, void *memory, size_t bytes);
void mr_cuda_interop_unpin(struct mr_device *device, void *memory);

#endif
