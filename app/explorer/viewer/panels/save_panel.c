/* Shift+E: what can be saved. */
#include "app/explorer/viewer/panels/panels.h"

void mr_save_panel_draw(struct mr_draw_list *list, const struct mr_state *state, struct mr_box room)
{
    (void)state;
    struct mr_panel panel = mr_panel_begin(list, room.x, room.y, room.width);
    mr_panels_title(&panel, MR_PANEL_SAVE, "Save");
    struct mr_row row = mr_panel_row(&panel, MR_BUTTON_HEIGHT, NULL);
    mr_button_append(&row, MR_BUTTON("4K picture", mr_actions_request, MR_FLAG(wants.export),
                                     .hint = "E: export the view at 4K"));
    mr_panel_end(&panel);
}
