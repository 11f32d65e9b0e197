/* cmocka, and what the C tests share. */
#ifndef MR_TESTS_SUPPORT_H
#define MR_TESTS_SUPPORT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "kernels/mandelbrot/variants.h"
#include "render/place/view.h"

#define TEST(name) static void name(void **unused __attribute__((unused)))

/* The calls inside OK and REFUSED report their errors here. */
extern struct mr_error error;

_Noreturn void test_fail(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define CHECK(condition, ...) ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, __VA_ARGS__))
#define OK(call) CHECK(call, "%s: %s", #call, error.message)

/* The call must fail, and say `words`. */
#define REFUSED(call, words)                                                                       \
    CHECK(!(call) && strstr(error.message, words), "%s: wanted '%s', got '%s'", #call, words,      \
          error.message)

/* Unlike cmocka's, this fails on NaN. */
#define NEAR(got, wanted, tolerance) test_near(__FILE__, __LINE__, got, wanted, tolerance)
void test_near(const char *file, int line, double got, double wanted, double tolerance);

/* Skips the case on a machine without the card or instruction set that it needs. CI excuses no
 * other skip: see tests/all_ran.py. */
#define NEEDS_HARDWARE(is_present)                                                                 \
    do {                                                                                           \
        if (!(is_present)) {                                                                       \
            print_message("[ HARDWARE ] %s\n", __func__);                                          \
            skip();                                                                                \
        }                                                                                          \
    } while (0)

/* One seeded sequence for the whole program. */
double test_uniform(double least, double most);
uint32_t test_between(uint32_t least, uint32_t most);

/* Opens "cuda", "cpu", or the CPU with the named instruction set. If that device is missing, the
 * program exits as skipped, or as failed if MR_REQUIRE_GPU is set and the device is a card. */
struct mr_device *test_open_device(int argc, char **argv);

/* From now on the device's launches go to `run`. Returns its own operations, for `run` to call. */
const struct mr_device_ops *test_intercept_runs(struct mr_device *device,
                                                bool (*run)(struct mr_device *,
                                                            const struct mr_launch *, double *,
                                                            struct mr_error *));

/* Initializes the view. */
void test_view(struct mr_view *view, const char *re, const char *im, const char *span);

/* The direct kernels, wherever they stand in the table. */
size_t test_direct_count(void);
const struct mr_variant *test_direct(size_t index);

#endif
