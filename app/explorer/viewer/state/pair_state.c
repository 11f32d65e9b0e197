#include "app/explorer/viewer/state/pair_state.h"

#include "render/formats/location_file.h"

void mr_pair_state_init(struct mr_pair_state *pair)
{
    *pair = (struct mr_pair_state){0};
    mr_view_init(&pair->view);
    mr_view_init(&pair->user_view);
}

void mr_pair_state_destroy(struct mr_pair_state *pair)
{
    mr_unequal_pair_destroy(&pair->result);
    mr_view_destroy(&pair->view);
    mr_view_destroy(&pair->user_view);
}

void mr_pair_state_clear(struct mr_pair_state *pair)
{
    mr_unequal_pair_destroy(&pair->result);
    pair->result = (struct mr_unequal_pair){0};
}

void mr_pair_state_open(struct mr_pair_state *pair, struct mr_camera *camera)
{
    mr_pair_state_clear(pair);
    mr_view_copy(&pair->user_view, &camera->view);
    pair->user_auto_limit = camera->auto_limit;
    pair->is_open = true;
    struct mr_error error;
    struct mr_location forum;
    mr_location_init(&forum);
    if (mr_location_open(&forum, "forum", &error)) {
        forum.view.bailout = 2;
        mr_view_copy(&pair->view, &forum.view);
        mr_camera_jump(camera, &forum.view);
    }
    mr_location_destroy(&forum);
}

void mr_pair_state_close(struct mr_pair_state *pair, struct mr_camera *camera)
{
    if (mr_pair_state_has_camera(pair, camera)) {
        mr_camera_jump(camera, &pair->user_view);
        camera->auto_limit = pair->user_auto_limit;
    }
    pair->is_open = false;
}
