/* What the tests of the deep kernels share. */
#ifndef MR_TESTS_DEEP_VIEWS_H
#define MR_TESTS_DEEP_VIEWS_H

#include "render/compute/renderer.h"

/* Draws the view, and returns its field in host memory, for the caller to free. A NULL variant
 * means auto, and `launches` may be NULL. */
struct mr_sample *test_draw(struct mr_renderer *renderer, const struct mr_view *view,
                            struct mr_size size, const struct mr_variant *variant,
                            uint32_t *launches);

/*
 * Initializes the view to a minibrot's, and gives its period. The search is within a span about a
 * point, and then `times` - 1 more times, each beside the last minibrot.
 */
uint32_t test_find_minibrot(struct mr_view *view, const char *re, const char *im, const char *span,
                            int times);

#endif
