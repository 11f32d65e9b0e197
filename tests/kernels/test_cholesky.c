/* Every Cholesky kernel and the library against LAPACK, on the back end named by the argument. */
#include <lapacke.h>
#include <mandelroll/cholesky.h>
#include <pthread.h>

#include "kernels/cholesky/variants.h"
#include "tests/kernels/cholesky_matrices.h"

#define LIBRARY MR_CHOLESKY_COUNT /* in place of a variant */
#define GUARD 64                  /* bytes on both sides of a batch, which nothing may change */

/* Weak, for the build without CUDA, in which nothing calls it. */
int cudaDeviceSynchronize(void) __attribute__((weak));

static struct mr_device *device;

static void check_factor(const double *a, const double *l, int info, struct mr_cholesky_case shape,
                         const char *name)
{
    int n = shape.n;
    double wanted[MR_CHOLESKY_MAX_N * MR_CHOLESKY_MAX_N];
    memcpy(wanted, a, sizeof *a * (size_t)(n * n));
    int wanted_info = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', n, wanted, n);
    wanted_info = wanted_info ? wanted_info : first_nan_pivot(wanted, n);
    CHECK(info == wanted_info, "%s, %s: info %d, not %d", name, mr_cholesky_case_name(shape).text,
          info, wanted_info);
    long double error_norm = 0;
    long double norm = 0;
    int done = info ? info - 1 : n;
    for (int i = 0; i < n; i++) {
        long double errors = 0;
        long double sum = 0;
        for (int j = 0; j < n; j++) {
            CHECK(j <= i || l[i * n + j] == UPPER, "%s changed the upper triangle", name);
            long double element = (long double)a[MR_MAX(i, j) * n + MR_MIN(i, j)];
            long double product = 0;
            for (int k = 0; k <= MR_MIN(i, j); k++) {
                product += (long double)l[i * n + k] * (long double)l[j * n + k];
            }
            errors += MR_MAX(i, j) < done ? fabsl(product - element) : 0;
            sum += MR_MAX(i, j) < done ? fabsl(element) : 0;
        }
        CHECK(!isnan(errors) && (i >= done || l[i * n + i] > 0),
              "%s gave NaN, or a root that is not positive", name);
        error_norm = fmaxl(error_norm, errors);
        norm = fmaxl(norm, sum);
    }
    long double eps = shape.precision == MR_F64 ? 0x1p-53L : 0x1p-24L;
    CHECK(done == 0 || error_norm / (n * norm * eps) < 30, "%s, %s: residual %Lg", name,
          mr_cholesky_case_name(shape).text, error_norm / (n * norm * eps));
}

static int call_library(const struct mr_cholesky_batch *batch)
{
    int n = batch->shape.n;
    bool f64 = batch->shape.precision == MR_F64;
    if (device->spec.kind == MR_DEVICE_CPU) {
        return f64 ? mr_cholesky_f64(n, batch->count, batch->matrices, batch->info)
                   : mr_cholesky_f32(n, batch->count, batch->matrices, batch->info);
    }
    int code = f64 ? mr_cholesky_f64_cuda(n, batch->count, batch->matrices, batch->info, NULL)
                   : mr_cholesky_f32_cuda(n, batch->count, batch->matrices, batch->info, NULL);
    return code ? code : cudaDeviceSynchronize();
}

/* The batch repeats `kinds` matrices. It starts `shift` elements past an aligned address. */
static void check_batch(enum mr_cholesky_variant variant, struct mr_cholesky_case shape,
                        const double *a, size_t kinds, size_t count, size_t shift)
{
    size_t elements = (size_t)shape.n * (size_t)shape.n;
    size_t each = mr_matrix_bytes(shape);
    size_t start = GUARD + shift * each / elements;
    size_t info_start = start + count * each + GUARD;
    size_t bytes = info_start + count * sizeof(int) + GUARD;
    unsigned char *host = malloc(bytes);
    unsigned char *memory = mr_device_alloc(device, bytes, &error);
    OK(host && memory);
    memset(host, 0x5A, bytes);
    for (size_t i = 0; i < count * elements; i++) {
        double value = a[i % (kinds * elements)];
        memcpy(host + start + i * each / elements,
               shape.precision == MR_F64 ? (void *)&value : &(float){(float)value},
               each / elements);
    }
    struct mr_cholesky_problem problem = {
        .batch = {shape, count, memory + start, (int *)(memory + info_start), NULL}};
    OK(mr_device_copy(device, memory, host, bytes, &error));
    if (variant == LIBRARY) {
        assert_int_equal(call_library(&problem.batch), 0);
    } else {
        struct mr_kernel kernel = mr_cholesky_kernel(variant, shape);
        OK(mr_cholesky_run(&kernel, device, &problem, NULL, &error));
    }
    OK(mr_device_copy(device, host, memory, bytes, &error));
    for (size_t i = 0; i < GUARD; i++) {
        assert_true(host[start - 1 - i] == 0x5A && host[info_start - 1 - i] == 0x5A &&
                    host[bytes - 1 - i] == 0x5A);
    }
    const int *info = (const int *)(host + info_start);
    for (size_t m = 0; m < count; m++) {
        if (m >= kinds && info[m] == info[m % kinds] &&
            memcmp(host + start + m * each, host + start + m % kinds * each, each) == 0) {
            continue;
        }
        double l[MR_CHOLESKY_MAX_N * MR_CHOLESKY_MAX_N];
        for (size_t i = 0; i < elements; i++) {
            l[i] = mr_element_at(host + start, shape.precision, m * elements + i);
        }
        check_factor(a + m % kinds * elements, l, info[m], shape,
                     variant == LIBRARY ? "the library" : mr_cholesky_name(variant));
    }
    mr_device_free(device, memory);
    free(host);
}

/* Good and bad matrices lie side by side: each kind, then NaN at each pivot. */
TEST(every_kernel_agrees_with_lapack_at_every_size)
{
    static double a[(KIND_COUNT + 2 * MR_CHOLESKY_MAX_N) * MR_CHOLESKY_MAX_N * MR_CHOLESKY_MAX_N];
    for (int i = 0; i < MR_PRECISION_COUNT * MR_CHOLESKY_MAX_N; i++) {
        struct mr_cholesky_case shape = {(enum mr_precision)(i % 2), i / 2 + 1, 0};
        int kinds = KIND_COUNT + 2 * shape.n;
        for (int m = 0; m < kinds; m++) {
            enum kind kind = m < KIND_COUNT ? (enum kind)m : m % 2 ? NAN_PIVOT : RANDOM;
            int place =
                m < KIND_COUNT ? (int)test_between(0, (uint32_t)shape.n - 1) : (m - KIND_COUNT) / 2;
            make_matrix(a + (size_t)(m * shape.n * shape.n), shape, kind, place);
        }
        /* One more matrix than fills whole blocks, for any kernel's block size. */
        size_t count = shape.n < 3 ? 1025 : 129;
        for (enum mr_cholesky_variant variant = 0; variant <= MR_CHOLESKY_tuned; variant++) {
            if (mr_cholesky_has_size(variant, shape.n)) {
                check_batch(variant, shape, a, (size_t)kinds, count, 0);
            }
        }
        check_batch(LIBRARY, shape, a, KIND_COUNT, 37, 1);
        check_batch(LIBRARY, shape, a, 1, 1, 0);
        check_batch(LIBRARY, shape, a, 1, 0, 0);
    }
}

TEST(a_batch_past_a_million_has_one_bad_matrix_in_seven)
{
    if (getenv("MR_TEST_SMALL")) {
        skip();
    }
    double a[7 * 9];
    for (int n = 2; n <= 3; n++) {
        struct mr_cholesky_case shape = {n == 2 ? MR_F64 : MR_F32, n, 0};
        for (int m = 0; m < 7; m++) {
            make_matrix(a + (size_t)(m * n * n), shape, m == 5 ? NEGATIVE : RANDOM, 1);
        }
        check_batch(LIBRARY, shape, a, 7, (1 << 20) + 3, 0);
        check_batch(MR_CHOLESKY_guarded, shape, a, 7, (1 << 20) + 3, 0);
    }
}

struct caller {
    struct mr_cholesky_batch batch;
    int code;
};

static void *call_from_thread(void *argument)
{
    struct caller *caller = argument;
    caller->code = call_library(&caller->batch);
    return NULL;
}

TEST(threads_may_call_at_once_and_exact_roots_are_exact)
{
    enum { THREADS = 4, COUNT = 150000 };
    static double values[THREADS * COUNT];
    static int info[THREADS * COUNT];
    for (size_t i = 0; i < MR_COUNT(values); i++) {
        values[i] = i ? (double)i * (double)i : (double)INFINITY;
    }
    char *memory = mr_device_alloc(device, sizeof values + sizeof info, &error);
    OK(memory && mr_device_copy(device, memory, values, sizeof values, &error));
    struct caller callers[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        callers[i].batch = (struct mr_cholesky_batch){{MR_F64, 1, 0},
                                                      COUNT,
                                                      (double *)memory + i * COUNT,
                                                      (int *)(memory + sizeof values) + i * COUNT,
                                                      NULL};
        assert_int_equal(pthread_create(&threads[i], NULL, call_from_thread, &callers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(callers[i].code, 0);
    }
    OK(mr_device_copy(device, values, memory, sizeof values, &error) &&
       mr_device_copy(device, info, memory + sizeof values, sizeof info, &error));
    for (size_t i = 0; i < MR_COUNT(values); i++) {
        CHECK(i ? values[i] == (double)i && info[i] == 0 : info[i] == 1, "root %zu is %.17g", i,
              values[i]);
    }
    mr_device_free(device, memory);
}

/* Matrix m is the identity but for an infinity at place m of its diagonal; the last has none. */
TEST(an_infinite_diagonal_is_a_bad_pivot)
{
    enum { MOST = MR_CHOLESKY_MAX_N };
    static struct {
        union {
            double f64[(MOST + 1) * MOST * MOST];
            float f32[(MOST + 1) * MOST * MOST];
        };
        int info[MOST + 1];
    } host;
    char *memory = mr_device_alloc(device, sizeof host, &error);
    OK(memory);
    for (int shape = 0; shape < MR_PRECISION_COUNT * MOST; shape++) {
        int n = shape / 2 + 1;
        struct mr_cholesky_batch batch = {{(enum mr_precision)(shape % 2), n, 0},
                                          (size_t)n + 1,
                                          memory,
                                          (int *)(memory + sizeof host.f64),
                                          NULL};
        for (int at = 0; at < (n + 1) * n * n; at++) {
            float value = at / n % n != at % n ? 0 : at % n == at / (n * n) ? INFINITY : 1;
            if (batch.shape.precision == MR_F64) {
                host.f64[at] = (double)value;
            } else {
                host.f32[at] = value;
            }
        }
        OK(mr_device_copy(device, memory, &host, sizeof host, &error));
        assert_int_equal(call_library(&batch), 0);
        OK(mr_device_copy(device, host.info, batch.info, sizeof host.info, &error));
        for (int m = 0; m <= n; m++) {
            assert_int_equal(host.info[m], m < n ? m + 1 : 0);
        }
    }
    mr_device_free(device, memory);
}

static _Alignas(4096) unsigned char stack[1 << 18];

/* Fills the unused stack with a pattern, and measures how much of it the library overwrites. */
static void *measure_stack(void *deepest)
{
    enum { COUNT = 3000, PAINT = 0xA5, MARGIN = 512 };
    static double matrices[COUNT * MR_CHOLESKY_MAX_N * MR_CHOLESKY_MAX_N];
    static int info[COUNT];
    size_t top = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack;
    memset(stack, PAINT, top - MARGIN);
    for (int n = 4; n <= MR_CHOLESKY_MAX_N; n *= 2) {
        mr_cholesky_f64(n, COUNT, matrices, info);
        mr_cholesky_f32(n, 9, (float *)matrices, info);
        mr_cholesky_solve_f64(n, 2, 9, matrices, matrices + MR_COUNT(matrices) / 2, info);
    }
    size_t untouched = 0;
    while (stack[untouched] == PAINT) {
        untouched++;
    }
    *(size_t *)deepest = top - untouched;
    return NULL;
}

TEST(the_library_needs_little_stack)
{
#ifdef __SANITIZE_ADDRESS__
    skip(); /* the sanitizer's own frames would be measured */
#endif
    pthread_attr_t attributes;
    pthread_t thread;
    size_t deepest = 0;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, sizeof stack);
    assert_int_equal(pthread_create(&thread, &attributes, measure_stack, &deepest), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    assert_in_range(deepest, 1024, 8192);
}

TEST(bad_arguments_are_refused)
{
    double a[2] = {4, 4};
    int info = 7;
    const struct caller calls[] = {
        {{{MR_F64, 0, 0}, 1, a, &info, NULL}, MR_CHOLESKY_BAD_N},
        {{{MR_F32, 33, 0}, 0, a, &info, NULL}, MR_CHOLESKY_BAD_N},
        {{{MR_F64, 1, 0}, SIZE_MAX, a, &info, NULL}, MR_CHOLESKY_BAD_COUNT},
        {{{MR_F64, 1, 0}, 1, NULL, &info, NULL}, MR_CHOLESKY_BAD_POINTER},
        {{{MR_F32, 1, 0}, 1, a, NULL, NULL}, MR_CHOLESKY_BAD_POINTER},
        {{{MR_F64, 1, 0}, 1, (char *)a + 4, &info, NULL}, MR_CHOLESKY_BAD_POINTER},
        {{{MR_F64, 1, 0}, 0, NULL, NULL, NULL}, MR_CHOLESKY_OK},
    };
    for (size_t i = 0; i < MR_COUNT(calls); i++) {
        assert_int_equal(call_library(&calls[i].batch), calls[i].code);
        assert_string_not_equal(mr_cholesky_error_string(calls[i].code),
                                mr_cholesky_error_string(-1));
    }
    assert_true(a[0] == 4 && info == 7);
}

int main(int argc, char **argv)
{
    device = test_open_device(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_agrees_with_lapack_at_every_size),
        cmocka_unit_test(a_batch_past_a_million_has_one_bad_matrix_in_seven),
        cmocka_unit_test(threads_may_call_at_once_and_exact_roots_are_exact),
        cmocka_unit_test(an_infinite_diagonal_is_a_bad_pivot),
        cmocka_unit_test(the_library_needs_little_stack),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mr_device_close(device);
    return failures;
}
