/* The rolling graph of frame times, and the stages of the latest frame. */
#include "app/explorer/viewer/panels/panels.h"
#include "app/support/number_format.h"

#define GRAPH_HEIGHT 46.0

/* The kernel's part of a bar is solid. Frames of other views are dimmed. */
static void draw_graph(struct mr_panel *panel, const struct mr_timings *timings)
{
    size_t count = MR_MIN(timings->frame_count, (size_t)MR_GRAPH_FRAMES);
    double sorted_ms[MR_GRAPH_FRAMES];
    for (size_t i = 0; i < count; i++) {
        sorted_ms[i] = timings->frames[i].total_ms;
    }
    mr_summarize(sorted_ms, count);
    /* One stall must not flatten all the rest. */
    double top_ms = count ? 1.15 * mr_quantile(sorted_ms, count, 0.95) : 0;

    panel->y += MR_LINE - 2;
    mr_draw_text(panel->list, panel->left, panel->y, MR_STYLE(SMALL, MR_INK_FAINT, LEFT),
                 "frame times");
    if (count > 0) {
        mr_draw_text(panel->list, panel->right, panel->y, MR_STYLE(SMALL, MR_INK_FAINT, RIGHT),
                     "0 to %s", mr_format_time(top_ms).text);
    }
    double pitch = (panel->right - panel->left) / MR_GRAPH_FRAMES;
    panel->y += 6 + GRAPH_HEIGHT;
    mr_draw_box(panel->list, (struct mr_box){panel->left, panel->y, panel->right - panel->left, 1},
                0, 0xFFFFFF30U);
    for (size_t age = 1; age <= count; age++) {
        const struct mr_frame_time *frame =
            &timings->frames[(timings->frame_count - age) % MR_GRAPH_FRAMES];
        uint32_t colour = mr_theme_kernel(frame->variant);
        bool current = frame->scene_id == timings->scene_id;
        double x = panel->right - (double)age * pitch;
        double total = GRAPH_HEIGHT * fmin(frame->total_ms / top_ms, 1);
        double kernel = GRAPH_HEIGHT * fmin(frame->kernel_ms / top_ms, 1);
        mr_draw_box(panel->list, (struct mr_box){x, panel->y - total, pitch - 1, total}, 0,
                    mr_theme_fade(colour, current ? 0x58 : 0x28));
        mr_draw_box(panel->list, (struct mr_box){x, panel->y - kernel, pitch - 1, kernel}, 0,
                    mr_theme_fade(colour, current ? 0xFF : 0x48));
    }
}

static void draw_stage(struct mr_panel *panel, double offset, const char *name, double time_ms)
{
    double x = panel->left + offset;
    x += mr_draw_text(panel->list, x, panel->y, MR_STYLE(SMALL, MR_INK_FAINT, LEFT), "%s ", name);
    mr_draw_text(panel->list, x, panel->y,
                 MR_STYLE(BODY, time_ms > 0 ? MR_INK : MR_INK_FAINT, LEFT), "%s",
                 time_ms > 0 ? mr_format_time(time_ms).text : "…");
}

void mr_frame_graph_draw(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_timings *timings = &state->timings;
    draw_graph(panel, timings);
    const struct mr_frame_time *frame = &timings->latest;
    bool current = frame->scene_id == timings->scene_id && !timings->rows[frame->variant].wrong &&
                   &mr_variants[frame->variant] == mr_state_shown_variant(state);
    panel->y += MR_LINE + 1;
    draw_stage(panel, 0, "kernel", current ? frame->kernel_ms : 0);
    draw_stage(panel, 134, "colour", current ? frame->colour_ms : 0);
    draw_stage(panel, 268, "present", current ? frame->present_ms : 0);
}
