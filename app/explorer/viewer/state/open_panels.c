#include "app/explorer/viewer/state/open_panels.h"

#define ROW(id, draw, ...) [MR_PANEL_##id] = {.name = #id, __VA_ARGS__},
const struct mr_panel_type mr_panel_types[MR_PANEL_COUNT] = {MR_PANELS(ROW)};

enum mr_panel_id mr_open_panels_first(const struct mr_open_panels *panels)
{
    for (enum mr_panel_id id = 0; id < MR_PANEL_COUNT; id++) {
        if (panels->open[id]) {
            return id;
        }
    }
    return MR_PANEL_NONE;
}

enum mr_panel_id mr_open_panels_next(const struct mr_open_panels *panels, enum mr_panel_id after,
                                     bool on_left)
{
    for (enum mr_panel_id id = after + 1; id < MR_PANEL_COUNT; id++) {
        if (panels->open[id] && !mr_panel_types[id].covers &&
            mr_panel_types[id].on_left == on_left) {
            return id;
        }
    }
    return MR_PANEL_NONE;
}

bool mr_open_panels_stop_frames(const struct mr_open_panels *panels)
{
    bool stops = false;
    for (enum mr_panel_id id = 0; id < MR_PANEL_COUNT; id++) {
        stops |= panels->open[id] && mr_panel_types[id].stops_frames;
    }
    return stops;
}
