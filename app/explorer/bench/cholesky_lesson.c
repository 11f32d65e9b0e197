#include "app/explorer/bench/cholesky_lesson.h"

#include "app/support/number_format.h"
#include "app/tools/analysis/built_in_kernel.h"

const enum mr_cholesky_variant mr_cholesky_lesson_forms[MR_LESSON_FORMS] = {
    MR_CHOLESKY_triangular, MR_CHOLESKY_guarded, MR_CHOLESKY_factor};

static bool read_facts(struct mr_built_in_facts *facts, struct mr_cholesky_case shape,
                       const struct mr_device *device, struct mr_error *error)
{
    bool ok = true;
    for (size_t form = 0; ok && form < MR_LESSON_FORMS; form++) {
        struct mr_case_name name = mr_cholesky_kernel_name(mr_cholesky_lesson_forms[form], shape);
        ok = mr_built_in_kernel_facts(&facts[form], name.text, device, error);
    }
    return ok;
}

static bool count_loops(struct mr_cholesky_lesson *lesson, const struct mr_device *device)
{
    bool ok = true;
    for (size_t form = 0; ok && form < MR_LESSON_FORMS; form++) {
        if (form > 0 && lesson->facts[form].hash == lesson->facts[0].hash) {
            lesson->loops[form] = lesson->loops[0];
            continue;
        }
        struct mr_hot_code code;
        ok = mr_built_in_kernel_hot_code(
            &code, mr_cholesky_kernel_name(mr_cholesky_lesson_forms[form], lesson->shape).text,
            device, &lesson->problem);
        lesson->loops[form] = code.kernel_loops;
        mr_hot_code_destroy(&code);
    }
    return ok;
}

static int find_factor_failure(struct mr_cholesky_case shape, const struct mr_device *device)
{
    for (shape.n = 1; shape.n <= MR_CHOLESKY_MAX_N; shape.n++) {
        struct mr_built_in_facts facts[MR_LESSON_FORMS];
        struct mr_error ignored;
        if (mr_cholesky_has_size(MR_CHOLESKY_factor, shape.n) &&
            read_facts(facts, shape, device, &ignored) && facts[MR_LESSON_FACTOR].stack_bytes > 0 &&
            facts[MR_LESSON_TRIANGULAR].stack_bytes == 0) {
            return shape.n;
        }
    }
    return 0;
}

void mr_cholesky_lesson_read(struct mr_cholesky_lesson *lesson, struct mr_cholesky_case shape,
                             const struct mr_device *device)
{
    *lesson = (struct mr_cholesky_lesson){.shape = shape};
    lesson->has_facts = read_facts(lesson->facts, shape, device, &lesson->problem);
    lesson->has_loops = lesson->has_facts && count_loops(lesson, device);
    lesson->factor_fails_at = lesson->has_facts ? find_factor_failure(shape, device) : 0;
}

static const char *describe_bare_pragmas(const struct mr_cholesky_lesson *lesson)
{
    const struct mr_built_in_facts *triangular = &lesson->facts[MR_LESSON_TRIANGULAR];
    bool is_same = triangular->hash == lesson->facts[MR_LESSON_GUARDED].hash;
    if (!lesson->has_loops) {
        return is_same ? "makes the same code of triangular and guarded"
                       : "makes different code of triangular and guarded";
    }
    if (lesson->loops[MR_LESSON_TRIANGULAR] > 0) {
        return lesson->loops[MR_LESSON_GUARDED] > 0
                   ? "leaves loops in both triangular and guarded"
                   : "leaves loops in triangular, as the asker saw, and none in guarded";
    }
    if (lesson->loops[MR_LESSON_GUARDED] > 0) {
        return "unrolls triangular fully, but not guarded";
    }
    if (triangular->stack_bytes > 0) {
        return "unrolls triangular and guarded fully, but runs out of registers";
    }
    return is_same ? "unrolls triangular fully, into the same code as guarded"
                   : "unrolls triangular and guarded fully, into different code";
}

char *mr_cholesky_lesson_sentence(const struct mr_cholesky_lesson *lesson, const char *compiler)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s", compiler, describe_bare_pragmas(lesson));
    bool is_worse = lesson->has_loops
                        ? lesson->loops[MR_LESSON_FACTOR] > lesson->loops[MR_LESSON_TRIANGULAR]
                        : lesson->facts[MR_LESSON_FACTOR].stack_bytes >
                              lesson->facts[MR_LESSON_TRIANGULAR].stack_bytes;
    if (is_worse) {
        g_string_append(text, "; with a factor in the pragma, the old failure returns");
    } else if (lesson->factor_fails_at > 0) {
        g_string_append_printf(text, "; with a factor, the old failure returns at %d×%d",
                               lesson->factor_fails_at, lesson->factor_fails_at);
    }
    return g_string_free(g_string_append_c(text, '.'), false);
}

static void describe_pragma(GString *text, const struct mr_cholesky_race *race)
{
    const struct mr_cholesky_row *row = &race->rows[MR_CHOLESKY_triangular];
    enum mr_verdict verdict = row->measurement.verdict;
    if (!row->ran) {
        return;
    }
    if (row->measurement.speedup == 0) {
        g_string_append(text, "A kernel gave a wrong result, so the pragma cannot be judged. ");
    } else if (verdict == MR_VERDICT_FASTER || verdict == MR_VERDICT_SLOWER) {
        bool is_rough = mr_cholesky_speedup_is_rough(race, MR_CHOLESKY_triangular);
        g_string_append_printf(text, "The pragma %s: triangular is %s as fast as rolled. ",
                               verdict == MR_VERDICT_FASTER ? "helps" : "hurts",
                               mr_format_speedup(row->measurement.speedup, is_rough).text);
    } else {
        g_string_append(text, verdict == MR_VERDICT_SAME
                                  ? "The pragma changes nothing here. "
                                  : "Noise hides whether the pragma helps here. ");
    }
}

/* `copy` factors nothing, so it cannot be the fastest. */
static void describe_fastest(GString *text, const struct mr_cholesky_race *race)
{
    const struct mr_cholesky_row *best = NULL;
    const struct mr_cholesky_row *second = NULL;
    for (const struct mr_cholesky_row *row = race->rows; row < race->rows + MR_CHOLESKY_copy;
         row++) {
        double time_ms = row->measurement.time.median_ms;
        if (!mr_cholesky_has_time(row)) {
            continue;
        }
        if (!best || time_ms < best->measurement.time.median_ms) {
            second = best;
            best = row;
        } else if (!second || time_ms < second->measurement.time.median_ms) {
            second = row;
        }
    }
    if (!best) {
        return;
    }
    const char *name = mr_cholesky_name((enum mr_cholesky_variant)(best - race->rows));
    if (!second) {
        g_string_append_printf(text, "Only %s has a time here.", name);
    } else if (race->noise_floor >= 0 &&
               mr_verdict_of(&best->measurement.time, &second->measurement.time,
                             race->noise_floor) == MR_VERDICT_FASTER) {
        g_string_append_printf(text, "%s is the fastest.", name);
    } else {
        g_string_append_printf(text, "%s has the best time, but no clear lead.", name);
    }
}

char *mr_cholesky_lesson_answer(const struct mr_cholesky_race *race)
{
    GString *text = g_string_new(NULL);
    describe_pragma(text, race);
    describe_fastest(text, race);
    return g_string_free(text, false);
}
