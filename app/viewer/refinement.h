/* The job that antialiases a paused picture. Worker thread only. */
#ifndef MR_APP_VIEWER_REFINEMENT_H
#define MR_APP_VIEWER_REFINEMENT_H

#include "app/viewer/mailbox.h"
#include "render/exposure.h"

/*
 * Posts the picture each time its samples have doubled, and then an outcome, unless a newer job
 * cuts it off. A failure may only be a lack of memory, so it is the outcome's refusal.
 */
void mr_refinement_run(struct mr_exposure *exposure, const struct mr_job *job,
                       struct mr_mailbox *mailbox);

#endif
