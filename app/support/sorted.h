/* Binary search in an array that is sorted by one member. */
#ifndef MR_APP_SUPPORT_SORTED_H
#define MR_APP_SUPPORT_SORTED_H

#include <stddef.h>

/*
 * Sets `index` to the first of 0 to `count` - 1 for which `is_before` is false, or else to `count`.
 * `is_before` is an expression of `index`, such as `loops[index].line < line`.
 */
#define MR_SORTED_FIND(index, count, is_before)                                                    \
    do {                                                                                           \
        for (size_t low_ = 0, high_ = (count); ((index) = (low_ + high_) / 2) < high_;) {          \
            if (is_before) {                                                                       \
                low_ = (index) + 1;                                                                \
            } else {                                                                               \
                high_ = (index);                                                                   \
            }                                                                                      \
        }                                                                                          \
    } while (0)

#endif
