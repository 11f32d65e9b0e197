/*
 * The answer to the forum's question, "why won't nvcc unroll my small Cholesky?". A loop form is
 * one way to write the loops, and a lesson is what this build's compiler made of three such forms.
 * A race tells whether the pragma helped.
 */
#ifndef MR_APP_EXPLORER_BENCH_CHOLESKY_LESSON_H
#define MR_APP_EXPLORER_BENCH_CHOLESKY_LESSON_H

#include "app/explorer/bench/cholesky_race.h"
#include "app/tools/toolchain/built_in_cubin.h"

enum { MR_LESSON_TRIANGULAR, MR_LESSON_GUARDED, MR_LESSON_FACTOR, MR_LESSON_FORMS };
extern const enum mr_cholesky_variant mr_cholesky_lesson_forms[MR_LESSON_FORMS];

struct mr_cholesky_lesson {
    struct mr_cholesky_case shape; /* its n is 0 until the lesson has been read */
    bool has_facts, has_loops;
    struct mr_built_in_facts facts[MR_LESSON_FORMS];
    size_t loops[MR_LESSON_FORMS]; /* that are left in the machine code */
    /* The least n at which `factor` uses local memory and `triangular` does not; or 0. */
    int factor_fails_at;
    struct mr_error problem; /* why `has_facts` or `has_loops` is false */
};

/*
 * Reads the program's own machine code, as built_in_kernel.h does. It runs nvdisasm: keep it off
 * the main thread. The shape's n must be one of MR_LOOP_SIZES, for which the loop forms are built.
 */
void mr_cholesky_lesson_read(struct mr_cholesky_lesson *lesson, struct mr_cholesky_case shape,
                             const struct mr_device *device);

/* The next two functions return text for the caller to free. */

/* One sentence on what `compiler` did, for a lesson that has its facts. */
char *mr_cholesky_lesson_sentence(const struct mr_cholesky_lesson *lesson, const char *compiler);

/* Whether the pragma helped, if the loop forms raced, and which kernel is fastest. */
char *mr_cholesky_lesson_answer(const struct mr_cholesky_race *race);

#endif
