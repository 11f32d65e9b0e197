#include "app/tools/sweep/arguments/buffer_compare.h"

#include <math.h>
#include <string.h>

#include "kernels/portable.h"

/* Steps through the numbers whose bits differ between two buffers. */
struct walk {
    const struct mr_buffer_fill *fill;
    const unsigned char *left, *right;
    size_t element, next_field;
    const struct mr_scalar *scalar;
    long double left_value, right_value;
};

static struct walk start_walk(const struct mr_buffer_fill *fill, const void *left,
                              const void *right)
{
    bool equal = memcmp(left, right, mr_buffer_fill_bytes(fill)) == 0;
    return (struct walk){fill, left, right, .element = equal ? fill->count : 0};
}

static bool step(struct walk *walk)
{
    const struct mr_element_type *element = &walk->fill->element;
    for (; walk->element < walk->fill->count; walk->element++, walk->next_field = 0) {
        while (walk->next_field < element->count) {
            const struct mr_element_field *field = &element->fields[walk->next_field++];
            size_t at = walk->element * element->size + field->offset;
            if (memcmp(walk->left + at, walk->right + at, field->scalar->size) != 0) {
                walk->scalar = field->scalar;
                walk->left_value = mr_scalar_load(field->scalar, walk->left + at);
                walk->right_value = mr_scalar_load(field->scalar, walk->right + at);
                return true;
            }
        }
    }
    return false;
}

static double relative_gap(const struct mr_scalar *scalar, long double a, long double b)
{
    if (a == b || (isnan(a) && isnan(b))) {
        return 0;
    }
    if (scalar->kind != MR_SCALAR_FLOAT || !isfinite(a) || !isfinite(b)) {
        return HUGE_VAL;
    }
    return (double)(fabsl(a - b) / MR_MAX(fabsl(a), fabsl(b)));
}

struct mr_buffer_difference mr_buffer_compare(const struct mr_buffer_fill *fill, const void *got,
                                              const void *expected, double tolerance)
{
    struct mr_buffer_difference difference = {0};
    for (struct walk walk = start_walk(fill, got, expected); step(&walk);) {
        double gap = relative_gap(walk.scalar, walk.left_value, walk.right_value);
        difference.worst = fmax(difference.worst, gap);
        if ((tolerance == 0 || gap > tolerance) && difference.count++ == 0) {
            difference.first_element = walk.element;
            difference.got = walk.left_value;
            difference.expected = walk.right_value;
        }
    }
    return difference;
}

enum mr_buffer_written mr_buffer_written(const struct mr_buffer_fill *fill, const void *after,
                                         const void *before)
{
    enum mr_buffer_written written = MR_WROTE_NOTHING;
    for (struct walk walk = start_walk(fill, after, before); step(&walk);) {
        if (walk.left_value != 0 && !isnan(walk.left_value)) {
            return MR_WROTE_NUMBERS;
        }
        written = isnan(walk.left_value) || written == MR_WROTE_NAN ? MR_WROTE_NAN : MR_WROTE_ZEROS;
    }
    return written;
}
