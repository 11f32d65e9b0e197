/*
 * The CPU's `tuned` for one element type. tuned.c includes it twice, after defining REAL, VECTOR,
 * INTEGER (as wide as REAL), SQRT and SUFFIX (of the type's intrinsics). It undefines them all.
 */

#define WIDTH (MR_VECTOR_BYTES / sizeof(REAL))
#define PIECE (16 / sizeof(REAL))
#define TYPED(name) MR_PASTE(name, REAL)

/* Where row i of the packed triangle starts. Rows are padded to hold whole pieces (pieces.h). */
#define ROW(i) ((i) * ((i) + 2 * PIECE - 1) / 2)
#define ROOM(n) (ROW(n) + (n)) /* a vector to solve for follows the triangle */

/* An explicit FMA, so that AVX2 and AVX-512 round alike whatever the compiler prefers. */
#ifdef MR_WIDE
#define LESS_PRODUCT(sum, a, b) MR_PASTE(MR_WIDE(fnmadd), SUFFIX)(a, b, sum)
#else
#define LESS_PRODUCT(sum, a, b) ((sum) - (a) * (b))
#endif

/*
 * Gathers one row from each lane's matrix into `packed`, or scatters it back. At least `length` of
 * its n numbers are moved. The matrices are `stride` apart; lanes past `last` repeat lane `last`.
 */
MR_INLINE void TYPED(move_row)(bool gathers, VECTOR *restrict packed, REAL *row, size_t length,
                               size_t n, size_t stride, size_t last)
{
    for (size_t j = 0; n < PIECE && j < length; j++) {
        VECTOR element = gathers ? (VECTOR){0} : packed[j];
        for (size_t lane = 0; lane < WIDTH; lane++) {
            if (gathers) {
                element[lane] = row[MR_MIN(lane, last) * stride + j];
            } else {
                row[MR_MIN(lane, last) * stride + j] = element[lane];
            }
        }
        packed[j] = element;
    }
    for (size_t start = 0; n >= PIECE && start < length; start += PIECE) {
        size_t j = MR_MIN(start, n - PIECE); /* the last piece may overlap the one before */
        VECTOR v[PIECE];
        if (!gathers) {
            for (size_t i = 0; i < PIECE; i++) {
                v[i] = packed[j + i];
            }
            TYPED(mr_pieces_transpose)(v);
        }
        for (size_t i = 0; i < PIECE; i++) {
            void *pieces[MR_PIECES];
            for (size_t piece = 0; piece < MR_PIECES; piece++) {
                pieces[piece] = row + MR_MIN(piece * PIECE + i, last) * stride + j;
            }
            if (gathers) {
                v[i] = (VECTOR)mr_pieces_join(pieces);
            } else {
                mr_pieces_split(pieces, (mr_floats)v[i]);
            }
        }
        if (gathers) {
            TYPED(mr_pieces_transpose)(v);
            for (size_t i = 0; i < PIECE; i++) {
                packed[j + i] = v[i];
            }
        }
    }
}

/*
 * Factors column by column, four rows at once, which share the loads of row j and hide the FMA's
 * latency. When `solving`, the diagonal holds the reciprocals of L's diagonal.
 */
MR_INLINE void TYPED(factor)(VECTOR *a, size_t n, bool solving, uintptr_t ahead)
{
    for (size_t j = 0; j < n; j++) {
        /* Prefetch a later group's matrices, or gathering them would be a burst of cache misses. */
        for (size_t byte = 0; byte < n * MR_VECTOR_BYTES; byte += 64) {
            uintptr_t address = ahead + j * n * MR_VECTOR_BYTES + byte; /* may be past the batch */
            __builtin_prefetch((void *)address, 0, 2); /* NOLINT(performance-no-int-to-ptr) */
        }
        VECTOR *row_j = a + ROW(j);
        VECTOR pivot = row_j[j];
        for (size_t k = 0; k < j; k++) {
            pivot = LESS_PRODUCT(pivot, row_j[k], row_j[k]);
        }
        VECTOR root = pivot;
        for (size_t lane = 0; lane < WIDTH; lane++) {
            root[lane] = SQRT(pivot[lane]);
        }
        VECTOR inverse = 1 / root;
        row_j[j] = solving ? inverse : root;
        size_t i = j + 1;
        for (; i + 4 <= n; i += 4) {
            VECTOR *rows[4] = {a + ROW(i), a + ROW(i + 1), a + ROW(i + 2), a + ROW(i + 3)};
            VECTOR sums[4] = {rows[0][j], rows[1][j], rows[2][j], rows[3][j]};
            for (size_t k = 0; k < j; k++) {
                for (size_t r = 0; r < 4; r++) {
                    sums[r] = LESS_PRODUCT(sums[r], rows[r][k], row_j[k]);
                }
            }
            for (size_t r = 0; r < 4; r++) {
                rows[r][j] = sums[r] * inverse;
            }
        }
        for (; i < n; i++) {
            VECTOR *row = a + ROW(i);
            VECTOR sum = row[j];
            for (size_t k = 0; k < j; k++) {
                sum = LESS_PRODUCT(sum, row[k], row_j[k]);
            }
            row[j] = sum * inverse;
        }
    }
}

/* Replaces b by the solution of LL'x = b. */
MR_INLINE void TYPED(substitute)(VECTOR *restrict b, const VECTOR *restrict l, size_t n)
{
    for (size_t j = 0; j < n; j++) {
        VECTOR y = b[j] *= l[ROW(j) + j];
        for (size_t i = j + 1; i < n; i++) {
            b[i] = LESS_PRODUCT(b[i], l[ROW(i) + j], y);
        }
    }
    for (size_t j = n; j-- > 0;) {
        VECTOR x = b[j] *= l[ROW(j) + j];
        for (size_t i = j; i-- > 0;) {
            b[i] = LESS_PRODUCT(b[i], l[ROW(j) + i], x);
        }
    }
}

/*
 * Sets each lane's info, and returns whether all are 0. A diagonal element is positive and finite
 * exactly when its pivot was. A lane that failed does not affect the others.
 */
MR_INLINE bool TYPED(find_info)(int *info, const VECTOR *l, size_t n, size_t last)
{
    typedef INTEGER integers __attribute__((vector_size(MR_VECTOR_BYTES)));
    integers pivots = {0};
    for (size_t i = n; i > 0; i--) {
        VECTOR root = l[ROW(i - 1) + i - 1];
        integers good = (root > 0) & (root < (REAL)INFINITY);
        pivots = (good & pivots) | (~good & (INTEGER)i);
    }
    for (size_t lane = 0; lane <= last; lane++) {
        info[lane] = (int)pivots[lane];
    }
    return mr_mask_bits((mr_mask)pivots != 0) == 0;
}

/* Does matrices `first` to `first + last`, one in each lane. `a` has room for ROOM(n) vectors. */
MR_INLINE void TYPED(run_group)(const struct mr_cholesky_batch *batch, size_t n, size_t first,
                                size_t last, VECTOR *restrict a)
{
    size_t rhs = (size_t)batch->shape.rhs;
    REAL *matrices = (REAL *)batch->matrices + first * n * n;
    for (size_t i = 0; i < n; i++) {
        TYPED(move_row)(true, a + ROW(i), matrices + i * n, i + 1, n, n * n, last);
    }
    TYPED(factor)(a, n, rhs > 0, (uintptr_t)matrices + (n < 8 ? 4 : 1) * n * n * MR_VECTOR_BYTES);
    int *info = batch->info + first;
    bool all_good = TYPED(find_info)(info, a, n, last);
    for (size_t i = 0; rhs == 0 && i < n; i++) {
        TYPED(move_row)(false, a + ROW(i), matrices + i * n, i + 1, n, n * n, last);
    }
    VECTOR *b = a + ROW(n);
    for (size_t v = 0; v < rhs; v++) {
        REAL *vector = (REAL *)batch->vectors + (first * rhs + v) * n;
        TYPED(move_row)(true, b, vector, n, n, rhs * n, last);
        TYPED(substitute)(b, a, n);
        if (all_good) {
            TYPED(move_row)(false, b, vector, n, n, rhs * n, last);
            continue;
        }
        for (size_t i = 0; i < n; i++) {
            VECTOR x = b[i];
            MR_ROLLED
            for (size_t lane = 0; lane <= last; lane++) {
                if (info[lane] == 0) {
                    vector[lane * rhs * n + i] = x[lane];
                }
            }
        }
    }
}

/* With a constant n the loops of a small matrix unroll, and it stays in registers. */
MR_INLINE size_t TYPED(run_small)(const struct mr_cholesky_batch *batch, size_t n)
{
    size_t done = 0;
    for (; done + WIDTH <= batch->count; done += WIDTH) {
        VECTOR packed[ROOM(4)];
        TYPED(run_group)(batch, n, done, WIDTH - 1, packed);
    }
    return done;
}

__attribute__((noinline)) static void TYPED(run_in)(struct mr_cholesky_batch batch,
                                                    VECTOR *restrict packed)
{
    size_t n = (size_t)batch.shape.n;
    size_t done = n == 1   ? TYPED(run_small)(&batch, 1)
                  : n == 2 ? TYPED(run_small)(&batch, 2)
                  : n == 3 ? TYPED(run_small)(&batch, 3)
                  : n == 4 ? TYPED(run_small)(&batch, 4)
                           : 0;
    for (; done < batch.count; done += WIDTH) {
        TYPED(run_group)(&batch, n, done, MR_MIN(batch.count - done, WIDTH) - 1, packed);
    }
}

/* The caller's stack may be small, so large triangles go there only if the heap is full. */
static void TYPED(run)(const struct mr_cholesky_batch *batch)
{
    size_t n = (size_t)batch->shape.n;
    VECTOR *heap =
        n > MOST_N_ON_STACK ? aligned_alloc(sizeof(VECTOR), ROOM(n) * sizeof(VECTOR)) : NULL;
    TYPED(run_in)
    (*batch,
     heap ? heap : __builtin_alloca_with_align(ROOM(n) * sizeof(VECTOR), 8 * sizeof(VECTOR)));
    free(heap);
}

#undef LESS_PRODUCT
#undef ROOM
#undef ROW
#undef TYPED
#undef PIECE
#undef WIDTH
#undef SQRT
#undef SUFFIX
#undef INTEGER
#undef VECTOR
#undef REAL
