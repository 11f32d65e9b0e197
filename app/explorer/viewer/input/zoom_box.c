#include "app/explorer/viewer/input/zoom_box.h"

#include "app/ui/theme.h"
#include "kernels/clock.h"
#include "render/place/motion.h"

#define ZOOM_SECONDS 0.25

void mr_zoom_box_enter(struct mr_state *state)
{
    struct mr_camera *camera = &state->camera;
    struct mr_size size = camera->size;
    struct mr_box box = state->zoom_box;
    double factor = 1 / fmax(fabs(box.width) / size.width, fabs(box.height) / size.height);
    struct mr_view target;
    mr_view_init(&target);
    mr_view_copy(&target, &camera->view);
    mr_view_center_on(&target, size, box.x + box.width / 2, box.y + box.height / 2);
    mr_view_zoom(&target, size, size.width / 2.0, size.height / 2.0, factor);
    mr_history_note(&state->history, MR_CHANGE_PLACE);
    mr_camera_dive(camera, &target, fmax(log2(factor), 1) / ZOOM_SECONDS, mr_now_ms());
    mr_view_destroy(&target);
}

static void outline(struct mr_draw_list *list, struct mr_box box, double thickness, uint32_t colour)
{
    for (int far = 0; far < 2; far++) {
        mr_draw_line(list, (struct mr_box){box.x, box.y + far * box.height, box.width, 0},
                     thickness, colour);
        mr_draw_line(list, (struct mr_box){box.x + far * box.width, box.y, 0, box.height},
                     thickness, colour);
    }
}

void mr_zoom_box_draw(struct mr_draw_list *list, struct mr_box box, double scale)
{
    if (box.width != 0 || box.height != 0) {
        box = (struct mr_box){box.x / scale, box.y / scale, box.width / scale, box.height / scale};
        outline(list, box, 3.5, 0x000000C0U); /* so that it shows on any colours */
        outline(list, box, 1.5, MR_INK);
    }
}
