/* The input is a .npy file, which is read as several types. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "app/tools/sweep/arguments/npy_reader.h"
#include "kernels/portable.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const types[] = {"u8", "bf16", "f32", "f64x3", "{f32,i8}"};
    int file = memfd_create("array", 0);
    char path[40];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    if (write(file, data, size) != (ssize_t)size) {
        abort();
    }
    for (size_t i = 0; i < MR_COUNT(types); i++) {
        struct mr_error error = {""};
        struct mr_element_type element;
        const char *type = types[i];
        size_t count = 0;
        if (mr_element_type_read(&element, &type, &error) &&
            mr_npy_reader_count(path, &element, &count, &error)) {
            void *memory = mr_allocate(count, element.size, &error);
            if (count == 0 || !mr_npy_reader_read(path, &element, count, memory, &error)) {
                abort(); /* every element that was counted must be readable */
            }
            free(memory);
        }
    }
    close(file);
    return 0;
}
