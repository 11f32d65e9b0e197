/* The three ways to write Cholesky's loops, side by side, and what the compiler left of each. */
#include "app/explorer/viewer/panels/lessons/excerpt_view.h"
#include "app/explorer/viewer/panels/lessons/sections.h"
#include "app/tools/analysis/written_kernel.h"
#include "kernels/device/cuda.h"

#define GUTTER 14.0

/* Keeps the pragmas, and the heads of loops and ifs without their braces. */
static void outline(struct mr_excerpt *loop)
{
    size_t kept = 0;
    for (size_t i = 0; i < loop->count; i++) {
        struct mr_excerpt_line line = loop->lines[i];
        bool is_head = g_str_has_suffix(line.text, " {");
        if (is_head) {
            line.text[strlen(line.text) - 2] = '\0';
        }
        if (is_head || line.is_pragma) {
            loop->lines[kept++] = line;
        }
    }
    loop->count = kept;
}

/* Marks how each form differs from `triangular`, and how `triangular` differs from `guarded`. */
static struct mr_written_kernel *read_forms(struct mr_cholesky_case shape)
{
    struct mr_written_kernel *forms = g_new(struct mr_written_kernel, MR_LESSON_FORMS);
    for (size_t form = 0; form < MR_LESSON_FORMS; form++) {
        mr_written_kernel_read(&forms[form],
                               mr_cholesky_kernel_name(mr_cholesky_lesson_forms[form], shape).text);
        outline(&forms[form].loop);
    }
    mr_excerpt_compare(&forms[MR_LESSON_TRIANGULAR].loop, &forms[MR_LESSON_FACTOR].loop);
    mr_excerpt_compare(&forms[MR_LESSON_TRIANGULAR].loop, &forms[MR_LESSON_GUARDED].loop);
    return forms;
}

static void draw_remains(struct mr_panel *column, const struct mr_cholesky_lesson *lesson,
                         size_t form)
{
    struct mr_row row = mr_panel_line(column, MR_FONT_SMALL, NULL);
    if (!lesson || !lesson->has_facts) {
        return;
    }
    size_t loops = lesson->loops[form];
    uint32_t bytes = lesson->facts[form].stack_bytes;
    if (lesson->has_loops) {
        mr_row_append(&row, MR_FONT_SMALL, loops > 0 ? MR_INK_BAD : MR_INK_GOOD,
                      "%zu loop%s left, ", loops, loops == 1 ? "" : "s");
    }
    mr_row_append(&row, MR_FONT_SMALL, bytes > 0 ? MR_INK_BAD : MR_INK_GOOD, "%u local bytes",
                  bytes);
    mr_draw_hint(row.list, row.box,
                 "Of its CUDA code for %s, which takes %d registers. A matrix in local memory is "
                 "slower to reach than one in registers.",
                 lesson->facts[form].arch, lesson->facts[form].registers);
}

static void draw_sentence(struct mr_panel *panel, const struct mr_state *state,
                          const struct mr_cholesky_lesson *lesson)
{
    if (!lesson) {
        mr_panel_note(panel, MR_INK_FAINT, "reading the machine code…");
        return;
    }
    if (!lesson->has_facts) {
        mr_panel_note(panel, MR_INK_WARNING, "What nvcc makes of them is unknown: %s.",
                      lesson->problem.message);
        return;
    }
    const char *build = mr_cuda_build();
    g_autofree char *compiler = build ? g_strndup(build, strcspn(build, ",")) : g_strdup("nvcc");
    g_autofree char *sentence = mr_cholesky_lesson_sentence(lesson, compiler);
    bool is_cpu = !state->back_end.device.driver[0];
    mr_panel_note(panel, MR_INK, "%s%s", sentence,
                  is_cpu                 ? " The times above are the CPU's, from its own compiler."
                  : !lesson->facts->runs ? " This card runs JIT code instead, which may differ."
                                         : "");
    if (!lesson->has_loops) {
        struct mr_row row = mr_panel_line(panel, MR_FONT_SMALL, NULL);
        mr_row_text(&row, MR_LEFT_END, MR_FONT_SMALL, MR_INK_WARNING, "Loops not counted: %s",
                    lesson->problem.message);
        mr_draw_hint(row.list, row.box, "%s", lesson->problem.message);
    }
}

void mr_cholesky_loops_draw(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_cholesky_lesson *lesson = mr_cholesky_state_lesson(&state->cholesky);
    g_autofree struct mr_written_kernel *forms = read_forms(state->cholesky.shape);
    double width = floor((panel->width - 2 * GUTTER) / MR_LESSON_FORMS);
    const struct mr_column columns[] = {MR_LEFT(width), MR_LEFT(GUTTER), MR_LEFT(width),
                                        MR_LEFT(GUTTER), MR_LEFT(MR_REST)};
    const struct mr_panel top = *panel;
    for (size_t form = 0; form < MR_LESSON_FORMS; form++) {
        enum mr_cholesky_variant variant = mr_cholesky_lesson_forms[form];
        uint32_t colour = mr_theme_series(variant);
        struct mr_panel column = mr_panel_column(&top, columns, 2 * form);
        mr_panel_paragraph(&column, MR_FONT_BOLD, colour, "%s", mr_cholesky_name(variant));
        draw_remains(&column, lesson, form);
        mr_panel_gap(&column, MR_GAP / 2);
        for (size_t i = 0; i < forms[form].loop.count; i++) {
            mr_excerpt_view_draw_short(&column, &forms[form].loop.lines[i], colour);
        }
        mr_panels_target(panel->list, (struct mr_box){column.left, top.y, width, column.y - top.y},
                         mr_actions_select_cholesky_row, (int)variant);
        mr_panel_join(panel, &column);
    }
    mr_panel_gap(panel, MR_GAP);
    draw_sentence(panel, state, lesson);
}
