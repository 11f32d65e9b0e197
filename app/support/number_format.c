#include "app/support/number_format.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static int decimals(double value)
{
    return value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : value >= 0.09995 ? 3 : 4;
}

static struct mr_formatted format(const char *before, double value, int places, const char *unit)
{
    struct mr_formatted figure;
    snprintf(figure.text, sizeof figure.text, "%s%.*f%s", before, places, value, unit);
    return figure;
}

struct mr_formatted mr_format_number(double value)
{
    return format("", value, decimals(value), "");
}

struct mr_formatted mr_format_ratio(double ratio)
{
    return format("", ratio, ratio < 1 ? 2 : decimals(ratio), "×");
}

struct mr_formatted mr_format_speedup(double ratio, bool is_rough)
{
    return is_rough ? format("~", ratio, ratio < 9.95, "×") : mr_format_ratio(ratio);
}

struct mr_formatted mr_format_time(double time_ms)
{
    double amount = time_ms < 9999.5 ? time_ms : time_ms / 1e3;
    return format("", amount, decimals(amount), time_ms < 9999.5 ? " ms" : " s");
}

struct mr_formatted mr_format_rate(double per_second)
{
    static const char *const units[] = {"", " k", " M", " G", " T", " P", " E"};
    size_t unit = 0;
    for (; per_second >= 999.5 && unit < 6; unit++) {
        per_second /= 1e3;
    }
    return format("", per_second, decimals(per_second), units[unit]);
}

struct mr_formatted mr_format_count(uint64_t count)
{
    struct mr_formatted figure;
    int length = snprintf(figure.text, sizeof figure.text, "%" PRIu64, count);
    for (int at = length - 3; at > 0; at -= 3) {
        memmove(figure.text + at + 1, figure.text + at, strlen(figure.text + at) + 1);
        figure.text[at] = ',';
    }
    return figure;
}
