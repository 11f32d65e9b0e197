/* A film as one file, encoded by ffmpeg as the frames come. */
#ifndef MR_APP_EXPLORER_ZOOM_FFMPEG_VIDEO_H
#define MR_APP_EXPLORER_ZOOM_FFMPEG_VIDEO_H

#include "app/explorer/zoom/film.h"
#include "app/support/process.h"
#include "render/picture/strip_renderer.h"

/* Zeroed, it is closed. */
struct mr_video {
    const struct mr_film *film;
    const struct mr_monitor *monitor;
    struct mr_output output;
    struct mr_process ffmpeg;
    int socket; /* to its standard input, while it runs */
};

/* Whether such a film can be written under this name. It touches no file. */
bool mr_video_check(const struct mr_film *film, const char *path, struct mr_error *error);

/*
 * Starts ffmpeg; close the video even if that fails. The monitor ends any wait for ffmpeg, and is
 * called from the sink's thread too.
 */
bool mr_video_open(struct mr_video *video, const struct mr_film *film, const char *path,
                   const struct mr_monitor *monitor, struct mr_error *error);

struct mr_sink mr_video_sink(struct mr_video *video);

/* After the last frame: waits for ffmpeg. The caller then commits `output`. */
bool mr_video_finish(struct mr_video *video, struct mr_error *error);

/* Ends ffmpeg, and removes what was not committed. */
void mr_video_close(struct mr_video *video);

#endif
