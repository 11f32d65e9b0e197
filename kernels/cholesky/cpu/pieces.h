/*
 * Moves numbers between matrices and the lanes of vectors, in "pieces" of 16 bytes. A vector is
 * loaded with one piece from each of several matrices. Transposing a few such vectors, within each
 * piece, then gives every matrix a lane of its own.
 */
#ifndef MR_KERNELS_CHOLESKY_CPU_PIECES_H
#define MR_KERNELS_CHOLESKY_CPU_PIECES_H

#include <string.h>

#include "kernels/device/simd.h"

#define MR_PIECES (MR_VECTOR_BYTES / 16)

/* Names the intrinsic of this build's width. */
#ifdef __AVX512F__
#define MR_WIDE(name) _mm512_##name
#elif defined(__AVX2__)
#define MR_WIDE(name) _mm256_##name
#endif

typedef double mr_doubles __attribute__((vector_size(MR_VECTOR_BYTES)));
typedef float mr_floats __attribute__((vector_size(MR_VECTOR_BYTES)));

MR_INLINE mr_floats mr_pieces_join(void *const from[MR_PIECES])
{
#ifdef __AVX512F__
    __m512 joined = _mm512_castps256_ps512(_mm256_loadu2_m128(from[1], from[0]));
    joined = _mm512_insertf32x4(joined, _mm_loadu_ps(from[2]), 2);
    return _mm512_insertf32x4(joined, _mm_loadu_ps(from[3]), 3);
#elif defined(__AVX2__)
    return _mm256_loadu2_m128(from[1], from[0]);
#else
    mr_floats joined;
    memcpy(&joined, from[0], sizeof joined);
    return joined;
#endif
}

MR_INLINE void mr_pieces_split(void *const to[MR_PIECES], mr_floats joined)
{
#ifdef __AVX512F__
    _mm256_storeu2_m128(to[1], to[0], _mm512_castps512_ps256(joined));
    _mm_storeu_ps(to[2], _mm512_extractf32x4_ps(joined, 2));
    _mm_storeu_ps(to[3], _mm512_extractf32x4_ps(joined, 3));
#elif defined(__AVX2__)
    _mm256_storeu2_m128(to[1], to[0], joined);
#else
    memcpy(to[0], &joined, sizeof joined);
#endif
}

/* Within each piece, element j of v[i] changes places with element i of v[j]. */
MR_INLINE void mr_pieces_transpose_double(mr_doubles v[2])
{
    mr_doubles a = v[0];
    mr_doubles b = v[1];
#ifdef MR_WIDE
    v[0] = MR_WIDE(unpacklo_pd)(a, b);
    v[1] = MR_WIDE(unpackhi_pd)(a, b);
#else
    v[0] = (mr_doubles){a[0], b[0]};
    v[1] = (mr_doubles){a[1], b[1]};
#endif
}

MR_INLINE void mr_pieces_transpose_float(mr_floats v[4])
{
    for (int round = 0; round < 2; round++) {
        const mr_floats was[4] = {v[0], v[1], v[2], v[3]};
        for (size_t i = 0; i < 2; i++) {
            mr_floats a = was[i];
            mr_floats b = was[i + 2];
#ifdef MR_WIDE
            v[2 * i] = MR_WIDE(unpacklo_ps)(a, b);
            v[2 * i + 1] = MR_WIDE(unpackhi_ps)(a, b);
#else
            v[2 * i] = (mr_floats){a[0], b[0], a[1], b[1]};
            v[2 * i + 1] = (mr_floats){a[2], b[2], a[3], b[3]};
#endif
        }
    }
}

#endif
