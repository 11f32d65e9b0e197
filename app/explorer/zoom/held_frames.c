#include "app/explorer/zoom/held_frames.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static bool pass_on(void *context, const struct mr_strip *strip, struct mr_error *error)
{
    struct mr_held_frames *held = context;
    struct mr_size size = held->film->size;
    if (strip->picture < held->film->frames) {
        return held->sink.take(held->sink.context, strip, error);
    }
    memcpy(held->pixels + (size_t)strip->first_row * size.width, strip->pixels,
           (size_t)strip->rows * size.width * sizeof *held->pixels);
    struct mr_strip whole = *strip;
    whole.pixels = held->pixels;
    whole.first_row = 0;
    whole.rows = size.height;
    bool is_whole = strip->first_row + strip->rows == size.height;
    bool ok = true;
    for (size_t i = 0; ok && is_whole && i < held->count; i++) {
        whole.picture = held->numbers[i];
        ok = mr_monitor_check(held->monitor, 1, error) &&
             held->sink.take(held->sink.context, &whole, error);
    }
    return ok;
}

bool mr_held_frames_take(struct mr_held_frames *held, uint32_t *frames, size_t *count,
                         struct mr_sink *sink, struct mr_error *error)
{
    const struct mr_film *film = held->film;
    while (film->held_frames > 0 && held->count < *count &&
           frames[*count - held->count - 1] >= film->frames) {
        held->count++;
    }
    *sink = held->sink;
    if (held->count == 0) {
        return true;
    }
    held->pixels = mr_allocate(mr_size_pixels(film->size), sizeof *held->pixels, error);
    if (!held->pixels) {
        return false;
    }
    *count -= held->count;
    held->numbers = g_memdup2(frames + *count, held->count * sizeof *frames);
    frames[(*count)++] = film->frames;
    *sink = (struct mr_sink){pass_on, held};
    return true;
}

void mr_held_frames_destroy(struct mr_held_frames *held)
{
    free(held->numbers);
    free(held->pixels);
}
