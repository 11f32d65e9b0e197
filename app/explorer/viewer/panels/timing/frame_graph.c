/* The rolling graph of frame times, and the stages of the latest frame. */
#include "app/explorer/viewer/panels/timing/sections.h"
#include "app/support/number_format.h"

/* The kernel's part of a bar is solid. Frames of other views are dimmed. */
void mr_frame_graph_draw(struct mr_panel *panel, const struct mr_state *state, double height)
{
    const struct mr_timings *timings = &state->timings;
    size_t count = MR_MIN(timings->frame_count, (size_t)MR_GRAPH_FRAMES);
    double sorted_ms[MR_GRAPH_FRAMES];
    for (size_t i = 0; i < count; i++) {
        sorted_ms[i] = timings->frames[i].total_ms;
    }
    mr_summarize(sorted_ms, count);
    /* One stall must not flatten all the rest. */
    double top_ms = count ? 1.15 * mr_quantile(sorted_ms, count, 0.95) : 0;

    struct mr_row caption = mr_panel_line(panel, MR_FONT_SMALL, NULL);
    mr_row_append(&caption, MR_FONT_SMALL, MR_INK_FAINT, "frame times ");
    if (count > 0) {
        mr_row_append(&caption, MR_FONT_SMALL, MR_INK_SOFT, "0 to %s", mr_format_time(top_ms).text);
    }
    mr_coordinates_draw_zoom(&caption, &state->camera);
    mr_panel_gap(panel, MR_GAP / 2);
    struct mr_box box = mr_panel_row(panel, height, NULL).box;
    mr_draw_hint(panel->list, box,
                 "Each bar is a frame, and its solid part is the kernel's time. Frames of other "
                 "views are dimmed.");
    double pitch = box.width / MR_GRAPH_FRAMES;
    double bottom = box.y + box.height;
    mr_draw_box(panel->list, (struct mr_box){box.x, bottom, box.width, 1}, 0, 0xFFFFFF30U);
    for (size_t age = 1; age <= count; age++) {
        const struct mr_frame_time *frame =
            &timings->frames[(timings->frame_count - age) % MR_GRAPH_FRAMES];
        uint32_t colour = mr_theme_kernel(frame->variant);
        bool current = frame->scene_id == timings->scene_id;
        double x = box.x + box.width - (double)age * pitch;
        double total = height * fmin(frame->total_ms / top_ms, 1);
        double kernel = height * fmin(frame->kernel_ms / top_ms, 1);
        mr_draw_box(panel->list, (struct mr_box){x, bottom - total, pitch - 1, total}, 0,
                    mr_theme_fade(colour, current ? 0x58 : 0x28));
        mr_draw_box(panel->list, (struct mr_box){x, bottom - kernel, pitch - 1, kernel}, 0,
                    mr_theme_fade(colour, current ? 0xFF : 0x48));
    }
}

static void draw_stage(const struct mr_row *row, size_t column, const char *name, double time_ms)
{
    struct mr_row cell = mr_row_in(row->list, mr_row_cell(row, column), MR_FONT_BODY, NULL);
    mr_row_append(&cell, MR_FONT_SMALL, MR_INK_FAINT, "%s ", name);
    mr_row_append(&cell, MR_FONT_BODY, time_ms > 0 ? MR_INK : MR_INK_FAINT, "%s",
                  time_ms > 0 ? mr_format_time(time_ms).text : "…");
}

void mr_frame_graph_draw_stages(struct mr_panel *panel, const struct mr_state *state)
{
    const struct mr_timings *timings = &state->timings;
    const struct mr_frame_time *frame = &timings->latest;
    bool current = frame->scene_id == timings->scene_id && !timings->rows[frame->variant].wrong &&
                   &mr_variants[frame->variant] == mr_state_shown_variant(state);
    static const struct mr_column stages[] = {MR_LEFT(134), MR_LEFT(134), MR_LEFT(MR_REST)};
    mr_panel_gap(panel, MR_GAP);
    struct mr_row row = mr_panel_line(panel, MR_FONT_BODY, stages);
    draw_stage(&row, 0, "kernel", current ? frame->kernel_ms : 0);
    draw_stage(&row, 1, "colour", current ? frame->colour_ms : 0);
    draw_stage(&row, 2, "present", current ? frame->present_ms : 0);
}
