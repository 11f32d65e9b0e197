/* Numbers as people read them. Use a result's `text` at once, as in an argument to printf. */
#ifndef MR_APP_SUPPORT_NUMBER_FORMAT_H
#define MR_APP_SUPPORT_NUMBER_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

struct mr_formatted {
    char text[32];
};

/* Three significant digits, but all whole digits and at most four decimals: 0.0612, 5.31, 1204. */
struct mr_formatted mr_format_number(double value);

/* "0.97×", "10.9×" */
struct mr_formatted mr_format_ratio(double ratio);

/* A ratio as above or, if it is only an estimate, "~1.0×", "~11×" */
struct mr_formatted mr_format_speedup(double ratio, bool is_rough);

/* "5.31 ms", or from ten seconds up, "12.4 s". */
struct mr_formatted mr_format_time(double time_ms);

/* "1.71 T", "230 M". */
struct mr_formatted mr_format_rate(double per_second);

/* "4,000,000" */
struct mr_formatted mr_format_count(uint64_t count);

#endif
