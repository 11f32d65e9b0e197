/* The Cholesky solve against LAPACK's posv, on the back end that the argument names. */
#include <lapacke.h>
#include <mandelroll/cholesky.h>

#include "kernels/cholesky/variants.h"
#include "kernels/device/cpu.h"
#include "tests/kernels/cholesky_matrices.h"

enum { MOST_N = MR_CHOLESKY_MAX_N, MOST_KINDS = KIND_COUNT + 2 * MOST_N, GUARD = 0x5A };

/* Weak, for the build without CUDA, in which nothing calls it. */
int cudaDeviceSynchronize(void) __attribute__((weak));

static struct mr_device *device;

/* The systems that a batch repeats. */
static struct {
    struct mr_cholesky_case shape;
    size_t kinds;
    double a[MOST_KINDS][MOST_N * MOST_N];
    double b[MOST_KINDS][MOST_N * MR_CHOLESKY_MAX_RHS];
} systems;

/* Good and bad matrices lie side by side: each kind, then NaN at each pivot in turn. */
static void make_systems(struct mr_cholesky_case shape, size_t kinds)
{
    systems.shape = shape;
    systems.kinds = kinds;
    for (int m = 0; m < (int)kinds; m++) {
        enum kind kind = m < KIND_COUNT ? (enum kind)m : m % 2 ? NAN_PIVOT : RANDOM;
        int place =
            m < KIND_COUNT ? (int)test_between(0, (uint32_t)shape.n - 1) : (m - KIND_COUNT) / 2;
        make_matrix(systems.a[m], shape, kind, place);
        for (int i = 0; i < shape.n * shape.n; i++) {
            systems.a[m][i] = i % shape.n > i / shape.n ? (double)NAN : systems.a[m][i];
        }
        for (int i = 0; i < shape.n * shape.rhs; i++) {
            systems.b[m][i] = (double)(float)test_uniform(-1, 1);
        }
    }
}

/* LAPACK's dpot02: |b - Ax| / (|A| |x| eps) in the 1-norm. */
static long double residual_of(const double *a, const double *b, const double *x)
{
    int n = systems.shape.n;
    long double errors = 0;
    long double a_norm = 0;
    long double x_norm = 0;
    for (int i = 0; i < n; i++) {
        long double rest = (long double)b[i];
        long double sum = 0;
        for (int j = 0; j < n; j++) {
            long double element = (long double)a[MR_MAX(i, j) * n + MR_MIN(i, j)];
            rest -= element * (long double)x[j];
            sum += fabsl(element);
        }
        errors += fabsl(rest);
        a_norm = fmaxl(a_norm, sum);
        x_norm += fabsl((long double)x[i]);
    }
    return errors / (a_norm * x_norm * (systems.shape.precision == MR_F64 ? 0x1p-53L : 0x1p-24L));
}

static void check_system(size_t kind, const void *vectors, int info)
{
    struct mr_cholesky_case shape = systems.shape;
    struct mr_case_name name = mr_cholesky_case_name(shape);
    size_t n = (size_t)shape.n;
    double l[MOST_N * MOST_N];
    double wanted[MOST_N * MR_CHOLESKY_MAX_RHS];
    memcpy(l, systems.a[kind], sizeof l);
    memcpy(wanted, systems.b[kind], sizeof wanted);
    int wanted_info =
        LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', shape.n, shape.rhs, l, shape.n, wanted, shape.n);
    wanted_info = wanted_info ? wanted_info : first_nan_pivot(l, shape.n);
    CHECK(info == wanted_info, "%s, kind %zu: info %d, not %d", name.text, kind, info, wanted_info);
    for (size_t start = 0; start < n * (size_t)shape.rhs; start += n) {
        const double *b = systems.b[kind] + start;
        double x[MOST_N] = {0};
        double distance = 0;
        double size = 0;
        for (size_t i = 0; i < n; i++) {
            x[i] = mr_element_at(vectors, shape.precision, start + i);
            CHECK(info == 0 || x[i] == b[i], "%s: a failed matrix's vector changed", name.text);
            distance += fabs(x[i] - wanted[start + i]);
            size += fabs(wanted[start + i]);
        }
        long double residual = info ? 0 : residual_of(systems.a[kind], b, x);
        CHECK(residual < 30, "%s, kind %zu: residual %Lg", name.text, kind, residual);
        CHECK(info || kind == ILL || distance < (shape.precision == MR_F64 ? 1e-14 : 1e-5) * size,
              "%s, kind %zu: %g from LAPACK's solution", name.text, kind, distance / size);
    }
}

static int call_library(const struct mr_cholesky_batch *batch)
{
    int n = batch->shape.n;
    int rhs = batch->shape.rhs;
    const void *a = batch->matrices;
    bool f64 = batch->shape.precision == MR_F64;
    if (device->spec.kind == MR_DEVICE_CPU) {
        return f64 ? mr_cholesky_solve_f64(n, rhs, batch->count, a, batch->vectors, batch->info)
                   : mr_cholesky_solve_f32(n, rhs, batch->count, a, batch->vectors, batch->info);
    }
    int code =
        f64 ? mr_cholesky_solve_f64_cuda(n, rhs, batch->count, a, batch->vectors, batch->info, NULL)
            : mr_cholesky_solve_f32_cuda(n, rhs, batch->count, a, batch->vectors, batch->info,
                                         NULL);
    return code ? code : cudaDeviceSynchronize();
}

/* Bytes on the device, and their copy on the host, between guards of `margin` bytes. */
struct array {
    size_t bytes, margin;
    unsigned char *host, *memory;
};

/* Makes `count` items of `length` numbers each, copied from `rows`, whose rows are `pitch` apart.
 * If `rows` is NULL, the whole array is filled as the guards are. */
static struct array make_array(const double *rows, size_t pitch, size_t length, size_t count,
                               size_t margin)
{
    size_t each = !rows ? sizeof(int) : systems.shape.precision == MR_F64 ? 8 : 4;
    struct array array = {count * length * each + 2 * margin, margin, NULL, NULL};
    array.host = malloc(array.bytes);
    array.memory = mr_device_alloc(device, array.bytes, &error);
    OK(array.host && array.memory);
    memset(array.host, GUARD, array.bytes);
    for (size_t m = 0; rows && m < count; m++) {
        const double *row = rows + m % systems.kinds * pitch;
        for (size_t i = 0; i < length; i++) {
            memcpy(array.host + margin + (m * length + i) * each,
                   each == 8 ? (const void *)&row[i] : &(float){(float)row[i]}, each);
        }
    }
    OK(mr_device_copy(device, array.memory, array.host, array.bytes, &error));
    return array;
}

/* Returns what the device now holds between the guards, which must be whole. */
static const void *fetch(struct array *array, bool must_be_unchanged)
{
    unsigned char *now = malloc(array->bytes);
    OK(now && mr_device_copy(device, now, array->memory, array->bytes, &error));
    for (size_t i = 0; i < array->margin; i++) {
        assert_true(now[i] == GUARD && now[array->bytes - 1 - i] == GUARD);
    }
    assert_true(!must_be_unchanged || memcmp(now, array->host, array->bytes) == 0);
    mr_device_free(device, array->memory);
    free(array->host);
    array->host = now;
    return now + array->margin;
}

/*
 * A margin of 0 lets a sanitizer see any access past the batch, and one that is no multiple of 16
 * misaligns it. The library always takes the best instruction set, and the kernel the device's.
 */
static void check_batch(bool through_library, size_t count, size_t margin)
{
    struct mr_cholesky_case shape = systems.shape;
    size_t n = (size_t)shape.n;
    struct array a = make_array(systems.a[0], MR_COUNT(systems.a[0]), n * n, count, margin);
    struct array b =
        make_array(systems.b[0], MR_COUNT(systems.b[0]), n * (size_t)shape.rhs, count, margin);
    struct array infos = make_array(NULL, 0, 1, count, margin);
    struct mr_cholesky_problem problem = {.batch = {shape, count, a.memory + margin,
                                                    (int *)(infos.memory + margin),
                                                    b.memory + margin}};
    if (through_library) {
        assert_int_equal(call_library(&problem.batch), 0);
    } else {
        struct mr_kernel kernel = mr_cholesky_kernel(MR_CHOLESKY_tuned, shape);
        OK(mr_cholesky_run(&kernel, device, &problem, NULL, &error));
    }
    fetch(&a, true);
    const char *x = fetch(&b, false);
    const int *info = fetch(&infos, false);
    size_t each = mr_vectors_bytes(shape);
    for (size_t m = 0; m < count; m++) {
        size_t kind = m % systems.kinds;
        if (m == kind || info[m] != info[kind] ||
            memcmp(x + m * each, x + kind * each, each) != 0) {
            check_system(kind, x + m * each, info[m]);
        }
    }
    free(a.host);
    free(b.host);
    free(infos.host);
}

TEST(the_solve_agrees_with_lapack_at_every_size)
{
    static const int counts_of_vectors[] = {1, 3, MR_CHOLESKY_MAX_RHS};
    for (int i = 0; i < MR_PRECISION_COUNT * MOST_N * 3; i++) {
        struct mr_cholesky_case shape = {(enum mr_precision)(i % 2), i / 6 + 1,
                                         counts_of_vectors[i / 2 % 3]};
        if (getenv("MR_TEST_SMALL") && shape.rhs > 3) {
            make_systems(shape, 1);
            check_batch(true, shape.n <= 8 ? 33 : 2, 0);
            continue;
        }
        /* One more matrix than fills whole blocks, for any kernel's block size. */
        size_t count = shape.n < 3 ? 1025 : shape.n <= 8 || shape.rhs == 1 ? 129 : 33;
        make_systems(shape, KIND_COUNT + (shape.rhs == 1 ? 2 * (size_t)shape.n : 0));
        check_batch(false, count, 0);
        systems.kinds = KIND_COUNT;
        check_batch(true, 37, shape.precision == MR_F64 ? 72 : 68);
        systems.kinds = 2; /* with no failure among them, vectors are stored another way */
        check_batch(false, count + 2, 64);
        if (shape.rhs == 1) {
            check_batch(true, 1, 0);
        }
    }
}

TEST(a_batch_past_a_million_is_solved_to_its_end)
{
    if (getenv("MR_TEST_SMALL")) {
        skip();
    }
    const struct mr_cholesky_case shapes[] = {{MR_F64, 2, 3}, {MR_F32, 5, 1}};
    for (size_t i = 0; i < MR_COUNT(shapes); i++) {
        make_systems(shapes[i], KIND_COUNT);
        check_batch(true, (1 << 20) + 3, 64);
    }
}

TEST(an_infinite_pivot_leaves_the_vector_alone)
{
    for (int i = 0; i < MR_PRECISION_COUNT * MOST_N; i++) {
        struct mr_cholesky_case shape = {(enum mr_precision)(i % 2), i / 2 + 1, 1};
        size_t n = (size_t)shape.n;
        make_systems(shape, 1);
        systems.a[0][n / 2 * (n + 1)] = (double)INFINITY;
        struct array a = make_array(systems.a[0], 0, n * n, 1, 0);
        struct array b = make_array(systems.b[0], 0, n, 1, 0);
        struct array info = make_array(NULL, 0, 1, 1, 0);
        struct mr_cholesky_batch batch = {shape, 1, a.memory, (int *)info.memory, b.memory};
        assert_int_equal(call_library(&batch), 0);
        fetch(&a, true);
        fetch(&b, true);
        assert_int_equal(*(const int *)fetch(&info, false), n / 2 + 1);
        free(a.host);
        free(b.host);
        free(info.host);
    }
}

TEST(avx512_factors_and_solves_to_the_same_bits_as_avx2)
{
    NEEDS_HARDWARE(device->spec.kind == MR_DEVICE_CPU && device->info.isa == MR_ISA_AVX512);
    enum { COUNT = 37 };
    for (int i = 0; i < MR_PRECISION_COUNT * MOST_N * 2; i++) {
        struct mr_cholesky_case shape = {(enum mr_precision)(i % 2), i / 4 + 1, i & 2};
        size_t n = (size_t)shape.n;
        make_systems(shape, 2);
        make_matrix(systems.a[1], shape, ILL, 0);
        struct array a[2];
        struct array b[2];
        for (size_t k = 0; k < 2; k++) {
            int info[COUNT];
            a[k] = make_array(systems.a[0], MR_COUNT(systems.a[0]), n * n, COUNT, 0);
            b[k] = make_array(systems.b[0], MR_COUNT(systems.b[0]), 2 * n, COUNT, 0);
            struct mr_cholesky_batch batch = {shape, COUNT, a[k].memory, info, b[k].memory};
            mr_cholesky_kernel(MR_CHOLESKY_tuned, shape)
                .cpu[k ? MR_ISA_AVX512 : MR_ISA_AVX2](&batch, 0, 1);
            fetch(&a[k], shape.rhs > 0);
            fetch(&b[k], shape.rhs == 0);
        }
        assert_memory_equal(a[0].host, a[1].host, a[0].bytes);
        assert_memory_equal(b[0].host, b[1].host, b[0].bytes);
        for (size_t k = 0; k < 2; k++) {
            free(a[k].host);
            free(b[k].host);
        }
    }
}

TEST(bad_arguments_are_refused_and_change_nothing)
{
    double a[2] = {4, 4};
    double b[2] = {8, 8};
    int info = 7;
    const struct {
        struct mr_cholesky_batch batch;
        int code;
    } calls[] = {
        {{{MR_F64, 33, 1}, 1, a, &info, b}, MR_CHOLESKY_BAD_N},
        {{{MR_F64, 1, 0}, 1, a, &info, b}, MR_CHOLESKY_BAD_RHS},
        {{{MR_F32, 1, -1}, 1, a, &info, b}, MR_CHOLESKY_BAD_RHS},
        {{{MR_F32, 1, 33}, 0, a, &info, b}, MR_CHOLESKY_BAD_RHS},
        {{{MR_F64, 1, 32}, (size_t)1 << 36, a, &info, b}, MR_CHOLESKY_BAD_COUNT},
        {{{MR_F64, 1, 1}, 1, NULL, &info, b}, MR_CHOLESKY_BAD_POINTER},
        {{{MR_F64, 1, 1}, 1, a, NULL, b}, MR_CHOLESKY_BAD_POINTER},
        {{{MR_F32, 1, 1}, 1, a, &info, NULL}, MR_CHOLESKY_BAD_POINTER},
        {{{MR_F64, 1, 1}, 1, a, &info, (char *)b + 4}, MR_CHOLESKY_BAD_POINTER},
        {{{MR_F64, 1, 1}, 0, NULL, NULL, NULL}, MR_CHOLESKY_OK},
    };
    for (size_t i = 0; i < MR_COUNT(calls); i++) {
        assert_int_equal(call_library(&calls[i].batch), calls[i].code);
        assert_string_not_equal(mr_cholesky_error_string(calls[i].code),
                                mr_cholesky_error_string(-1));
    }
    assert_true(a[0] == 4 && b[0] == 8 && info == 7);
}

int main(int argc, char **argv)
{
    device = test_open_device(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_solve_agrees_with_lapack_at_every_size),
        cmocka_unit_test(a_batch_past_a_million_is_solved_to_its_end),
        cmocka_unit_test(an_infinite_pivot_leaves_the_vector_alone),
        cmocka_unit_test(avx512_factors_and_solves_to_the_same_bits_as_avx2),
        cmocka_unit_test(bad_arguments_are_refused_and_change_nothing),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mr_device_close(device);
    return failures;
}
