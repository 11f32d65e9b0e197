/* What an export will render, copied from the window's state. Making a plan touches no file. */
#ifndef MR_APP_EXPLORER_VIEWER_SAVE_EXPORT_PLAN_H
#define MR_APP_EXPLORER_VIEWER_SAVE_EXPORT_PLAN_H

#include "app/explorer/viewer/state/state.h"
#include "app/explorer/zoom/film.h"

#define MR_4K ((struct mr_size){3840, 2160})

struct mr_export_plan {
    enum mr_export_format format;
    struct mr_size size;
    struct mr_view view, start; /* `start` is a film's first view */
    struct mr_palette palette;
    const struct mr_variant *variant; /* fp32 if that was picked; or else NULL, which is auto */
    uint32_t samples, frames;
    double fps;
    bool auto_limit; /* the film's limit is still to be chosen */
};

/* Plans a picture of the camera's view. */
void mr_export_plan_init(struct mr_export_plan *plan, const struct mr_state *state,
                         struct mr_size size);
void mr_export_plan_destroy(struct mr_export_plan *plan);

/* Plans what is chosen in the export panel. Destroy the plan even if this fails. */
bool mr_export_plan_init_chosen(struct mr_export_plan *plan, const struct mr_state *state,
                                struct mr_error *problem);

/* The film holds pointers into the plan, so the plan must outlive it. */
struct mr_film mr_export_plan_film(const struct mr_export_plan *plan);

#endif
