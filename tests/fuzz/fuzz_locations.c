/* The input is a location, a palette or a number. What is read must survive being written. */
#include <stdlib.h>

#include "render/formats/location_file.h"
#include "render/formats/location_writer.h"
#include "render/place/location.h"
#include "render/support/number.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void write_and_read(const struct mr_location *location, enum mr_location_format format)
{
    struct mr_error error;
    struct mr_location again;
    mr_location_init(&again);
    char *text = mr_location_writer_text(format, &location->view, &location->palette);
    if (!mr_location_file_read_bytes(&again, text, strlen(text), (struct mr_location_request){0},
                                     &error) ||
        !mr_view_equal(&location->view, &again.view) || again.warning.message[0] ||
        (format == MR_LOCATION_JSON && !mr_palette_equal(&location->palette, &again.palette))) {
        abort();
    }
    free(text);
    mr_location_destroy(&again);
}

static void read_as_number(struct mr_location *location, const uint8_t *data, size_t size)
{
    struct mr_error error;
    uint32_t whole = 0;
    char *text = strndup((const char *)data, size);
    mr_number_read_whole(text, 1, MR_MAX_ITERATIONS, &whole, &error);
    mr_view_set_span(&location->view, text, &error);
    if (mr_view_set_center(&location->view, text, "0", &error)) {
        write_and_read(location, MR_LOCATION_KFR);
    }
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct mr_location_request ways[] = {{0}, {.entry = "a"}, {.only_palette = true}};
    struct mr_location location;
    mr_location_init(&location);
    read_as_number(&location, data, size);
    for (size_t i = 0; i < MR_COUNT(ways); i++) {
        struct mr_error error = {""};
        if (mr_location_file_read_bytes(&location, data, size, ways[i], &error)) {
            write_and_read(&location, (enum mr_location_format)(size % (MR_LOCATION_F3 + 1)));
        } else if (!error.message[0]) {
            abort();
        }
    }
    mr_location_destroy(&location);
    return 0;
}
