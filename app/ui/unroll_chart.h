/* The chart of speed against the unroll factor, for the window and for `bench --plot` alike. */
#ifndef MR_APP_UI_UNROLL_CHART_H
#define MR_APP_UI_UNROLL_CHART_H

#include "app/measure/unroll_curves.h"
#include "app/ui/panel.h"

#define MR_SIMD_NOTE "On the CPU, most of deferred's lead is SIMD, not unrolling."

struct mr_unroll_chart {
    const struct mr_unroll_curves *curves;
    double height;                   /* with its legend and axes */
    const struct mr_variant *picked; /* its point is ringed, if it has one; may be NULL */
    void (*on_click)(void);          /* gets the clicked variant's index; may be NULL */
};

void mr_unroll_chart_draw(struct mr_panel *panel, const struct mr_unroll_chart *chart);

/* What the form's curve says, as a paragraph. */
void mr_unroll_chart_draw_sentence(struct mr_panel *panel, const struct mr_unroll_curves *curves,
                                   enum mr_form form);

#endif
