#include "render/support/loose_number.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include <mpfr.h>

#include "kernels/portable.h"
#include "render/support/plain_text.h"

#define DIGITS "0123456789"
#define LONG_FRACTION 20 /* digits; forums and mail break longer numbers with a space */
#define POWER_BITS 128
#define MOST_POWER_DIGITS 20

struct cursor {
    const char *at;
    char *out;
};

bool mr_loose_number_starts(const char *at)
{
    return g_ascii_isdigit(at[*at == '.']);
}

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

static size_t copy_digits(struct cursor *cursor)
{
    size_t count = 0;
    for (; g_ascii_isdigit(*cursor->at) ||
           (count && *cursor->at == '_' && g_ascii_isdigit(cursor->at[1]));
         cursor->at++) {
        if (*cursor->at != '_') {
            *cursor->out++ = *cursor->at;
            count++;
        }
    }
    return count;
}

/* Copies groups of thousands, as in 1,000,000. A lone ",000" or ".000" may be a fraction. */
static void copy_thousands(struct cursor *cursor)
{
    char separator = *cursor->at;
    const char *end = cursor->at;
    while (*end && strchr(" ,.'", *end) && *end == separator && strspn(end + 1, DIGITS) == 3) {
        end += 4;
    }
    bool certain = end - cursor->at > 4 || separator == ' ' || separator == '\'' ||
                   (separator == ',' && *end == '.' && g_ascii_isdigit(end[1]));
    while (certain && cursor->at < end) {
        cursor->at++;
        memcpy(cursor->out, cursor->at, 3);
        cursor->at += 3;
        cursor->out += 3;
    }
}

static bool is_exponent(const char *at)
{
    return (*at == 'e' || *at == 'E') && g_ascii_isdigit(at[1 + (at[1] == '+' || at[1] == '-')]);
}

/* Whether the digits that end here are a separate number, as in "0.5", "4K" or "500 iterations". */
static bool stands_apart(const char *end)
{
    bool unit = strchr("ijI", *end) && *end && !g_ascii_isalpha(end[1]);
    return (*end == '.' && g_ascii_isdigit(end[1])) || *end == ':' ||
           (g_ascii_isalpha(*end) && !unit && !is_exponent(end)) ||
           strncasecmp(skip_blanks(end), "iter", 4) == 0;
}

static void copy_fraction(struct cursor *cursor, bool alone)
{
    size_t first = copy_digits(cursor);
    /* Two groups of four may be two numbers, as in "0.1127 2000". */
    bool has_fours = first == 4 && alone && *cursor->at == ' ' &&
                     strspn(cursor->at + 1, DIGITS) == 4 && cursor->at[5] == ' ' &&
                     g_ascii_isdigit(cursor->at[6]);
    bool grouped = first == 3 || first == 5 || first == 10 || has_fours;
    for (size_t total = first, last = first;; total += last) {
        const char *at = skip_blanks(cursor->at);
        bool continued = *at == '\\' && *skip_blanks(at + 1) == '\n';
        at = continued ? skip_blanks(at + 1) : at;
        bool wrapped = *at == '\n';
        bool comma = *cursor->at == ',';
        const char *next = wrapped ? skip_blanks(at + 1) : at + comma;
        size_t length = strspn(next, DIGITS);
        bool is_group =
            grouped && last == first && length <= first &&
            (comma     ? alone && first == 3
             : wrapped ? total > first && length == first
                       : *cursor->at == ' ' && (alone || total > first || length == first));
        bool broken = total >= LONG_FRACTION && !comma && length > 1;
        if (!length || stands_apart(next + length) || !(continued || is_group || broken)) {
            return;
        }
        cursor->at = next;
        last = copy_digits(cursor);
    }
}

/* Reads an exponent such as ^8, **-8, ^{8} or ^(8), and moves past it. */
static bool read_exponent(const char **place, char exponent[MOST_POWER_DIGITS + 1])
{
    const char *at = skip_blanks(*place);
    if (*at != '^' && strncmp(at, "**", 2) != 0) {
        return false;
    }
    at = skip_blanks(at + 1 + (*at == '*'));
    bool bracketed = *at == '{' || *at == '(';
    at += bracketed;
    const char *digits = at + (*at == '+' || *at == '-');
    const char *end = digits + strspn(digits, DIGITS);
    end += *end == '.' && g_ascii_isdigit(end[1]) ? 1 + strspn(end + 1, DIGITS) : 0;
    if (!g_ascii_isdigit(*digits) || end - at > MOST_POWER_DIGITS) {
        return false;
    }
    *(char *)mempcpy(exponent, at, (size_t)(end - at)) = '\0';
    *place = end + (bracketed && (*end == '}' || *end == ')'));
    return true;
}

/* Multiplies the number by base^exponent. A whole power of ten loses no digit. */
static void scale(char *plain, const char *base, const char *exponent)
{
    if (strcmp(base, "10") == 0 && !strchr(exponent, '.')) {
        sprintf(plain + strlen(plain), "e%s", exponent);
        return;
    }
    MPFR_DECL_INIT(value, POWER_BITS);
    MPFR_DECL_INIT(power, POWER_BITS);
    mpfr_set_str(value, base, 10, MPFR_RNDN);
    mpfr_set_str(power, exponent, 10, MPFR_RNDN);
    mpfr_pow(power, value, power, MPFR_RNDN);
    mpfr_set_str(value, plain, 10, MPFR_RNDN);
    mpfr_mul(value, value, power, MPFR_RNDN);
    mpfr_snprintf(plain, MR_LOOSE_NUMBER_GROWTH, "%.30Rg", value);
}

static const char *read_power(char *plain, const char *at)
{
    static const char *const words[][2] = {{"thousand", "3"},     {"million", "6"},
                                           {"billion", "9"},      {"trillion", "12"},
                                           {"quadrillion", "15"}, {"k", "3"}};
    char base[MOST_POWER_DIGITS + 1];
    char exponent[MOST_POWER_DIGITS + 1];
    if (strlen(plain) < sizeof base && read_exponent(&at, exponent)) {
        memcpy(base, plain, strlen(plain) + 1);
        memcpy(plain, "1", 2);
        scale(plain, base, exponent);
        return at;
    }
    const char *next = skip_blanks(at);
    for (size_t i = 0; i < MR_COUNT(words); i++) {
        size_t length = strlen(words[i][0]);
        if (strncasecmp(next, words[i][0], length) == 0 && !g_ascii_isalnum(next[length]) &&
            (length > 1 || next == at)) {
            scale(plain, "10", words[i][1]);
            return next + length;
        }
    }
    if (*next && strchr("xX*", *next)) {
        next = skip_blanks(next + 1);
        size_t length = strspn(next, DIGITS);
        const char *end = next + length;
        if (length && length < sizeof base && read_exponent(&end, exponent)) {
            *(char *)mempcpy(base, next, length) = '\0';
            scale(plain, base, exponent);
            return end;
        }
    }
    return at;
}

void mr_loose_number_read(struct mr_loose_number *number, const char *at, bool alone)
{
    *number = (struct mr_loose_number){.plain = number->plain};
    struct cursor cursor = {at, number->plain};
    size_t whole = copy_digits(&cursor);
    if (alone && whole >= 1 && whole <= 3 && *at != '0') {
        copy_thousands(&cursor);
    }
    if (*cursor.at == '.' && cursor.at[1] != '.') { /* "1..2" is a range */
        number->has_point = g_ascii_isdigit(*++cursor.at);
        if (number->has_point) {
            *cursor.out++ = '.';
            copy_fraction(&cursor, alone);
        }
    }
    const char *next = skip_blanks(cursor.at);
    bool has_exponent = is_exponent(next);
    if (has_exponent) {
        size_t length = 2 + strspn(next + 2, DIGITS);
        cursor.out = mempcpy(cursor.out, next, length);
        cursor.at = next + length;
    }
    *cursor.out = '\0';
    number->end = has_exponent ? cursor.at : read_power(number->plain, cursor.at);
}

char *mr_loose_number_plain(const char *text, const char *units)
{
    size_t size = strlen(text) + 1;
    char *plain = g_malloc0(2 * size + MR_LOOSE_NUMBER_GROWTH);
    char *typed = memcpy(plain + size + MR_LOOSE_NUMBER_GROWTH, text, size);
    mr_plain_text_normalize(typed);
    bool has_sign = *typed == '+' || *typed == '-';
    *plain = *typed;
    struct mr_loose_number number = {.plain = plain + has_sign};
    if (mr_loose_number_starts(typed + has_sign)) {
        mr_loose_number_read(&number, typed + has_sign, true);
    }
    bool is_number = number.end && !number.end[strspn(number.end, units)];
    return is_number ? plain : memcpy(plain, text, size);
}
