#include "render/formats/reader.h"

#include <float.h>
#include <stdarg.h>
#include <strings.h>

#include "render/place/zoom_factor.h"
#include "render/support/number.h"

#define CALM_STOPS 16.0

const char *mr_reader_first_line(const char *text)
{
    while (*(text += strspn(text, MR_SPACES)) == ';' || *text == '#') {
        text += strcspn(text, "\n");
    }
    return text;
}

const char *mr_reader_next_line(const char *line)
{
    return mr_reader_first_line(line + strcspn(line, "\n"));
}

const char *mr_reader_find_line(const char *text, bool (*passes)(const char *line))
{
    const char *line = mr_reader_first_line(text);
    while (*line && !passes(line)) {
        line = mr_reader_next_line(line);
    }
    return *line ? line : NULL;
}

void mr_reader_drop_title(char *text, bool (*passes)(const char *line))
{
    const char *first = mr_reader_find_line(text, passes);
    /* A line with = or a quote may be a damaged setting, not a title. */
    if (first && text + strcspn(text, "=\"") >= first) {
        for (; text < first; text++) {
            *text = *text == '\n' ? '\n' : ' ';
        }
    }
}

unsigned mr_reader_line_of(const char *text, const char *place)
{
    unsigned line = 1;
    for (; text < place; text++) {
        line += *text == '\n';
    }
    return line;
}

char *mr_reader_trim(char *text)
{
    text += strspn(text, MR_SPACES);
    size_t length = strlen(text);
    while (length > 0 && strchr(MR_SPACES, text[length - 1])) {
        length--;
    }
    text[length] = '\0';
    return text;
}

size_t mr_reader_split(struct mr_setting setting, const char *separator, struct mr_setting *parts,
                       size_t most)
{
    for (size_t i = 0; i < most; i++) {
        parts[i] = (struct mr_setting){setting.key, NULL, setting.line};
    }
    size_t count = 0;
    for (char *part; (part = strsep(&setting.text, separator)); count++) {
        if (count < most) {
            parts[count].text = mr_reader_trim(part);
        }
    }
    return count;
}

bool mr_reader_blame(struct mr_reader *reader, struct mr_setting setting)
{
    return MR_FAIL(reader->error, "line %u: %.60s: %s", setting.line, setting.key,
                   reader->error->message);
}

bool mr_reader_refuse(struct mr_reader *reader, struct mr_setting setting, const char *what)
{
    return MR_FAIL(reader->error,
                   "line %u: %.60s is %.80s: that is %s, and only z^2 + c can be drawn, as the "
                   "Mandelbrot set or a Julia set",
                   setting.line, setting.key, setting.text, what);
}

void mr_reader_warn(struct mr_reader *reader, const char *format, ...)
{
    struct mr_error *warning = &reader->location->warning;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    mr_error_set(warning, "%s%s%s", warning->message, warning->message[0] ? "; " : "", text);
}

void mr_reader_forgo_colouring(struct mr_reader *reader, struct mr_setting setting,
                               const char *plain)
{
    struct mr_error *warning = &reader->location->colour_warning;
    if (setting.text && !(plain && strcasecmp(setting.text, plain) == 0)) {
        mr_error_set(warning, "%s%s %s (%.*s, line %u)",
                     warning->message[0] ? warning->message : "it is coloured without",
                     warning->message[0] ? "," : "", setting.key,
                     (int)MR_MIN(strcspn(setting.text, "\n"), (size_t)24), setting.text,
                     setting.line);
    }
}

bool mr_reader_lack_center(struct mr_reader *reader, const char *part)
{
    return part ? MR_FAIL(reader->error, "its centre has no %s", part)
                : MR_FAIL(reader->error, "it has no centre, such as -0.75, 0.1 or -0.75 + 0.1i");
}

bool mr_reader_colours(struct mr_reader *reader, struct mr_setting list, bool blue_first)
{
    uint32_t colour = 0;
    unsigned parts = 0;
    for (char *rest = list.text; rest && *rest;) {
        uint32_t part = 0;
        bool ok =
            mr_number_read_whole(mr_reader_trim(strsep(&rest, ",")), 0, 255, &part, reader->error);
        colour = blue_first ? colour >> 8 | part << 16 : (colour & 0xFFFF) << 8 | part;
        if (!ok || (++parts % 3 == 0 &&
                    !mr_palette_add_stop(&reader->location->palette, colour, reader->error))) {
            return mr_reader_blame(reader, list);
        }
    }
    return parts % 3 == 0 ||
           MR_FAIL(reader->error, "line %u: %s: its %u numbers do not make whole colours",
                   list.line, list.key, parts);
}

void mr_reader_calm_palette(struct mr_reader *reader)
{
    struct mr_palette *palette = &reader->location->palette;
    palette->stretch = fmax((double)palette->stop_count / CALM_STOPS, 1);
}

size_t mr_reader_count_marks(const char *text, const char *marks)
{
    size_t count = 0;
    for (; (text = strpbrk(text, marks)); text++) {
        count++;
    }
    return count;
}

bool mr_reader_check_marks(struct mr_reader *reader, const char *text)
{
    return mr_reader_count_marks(text, "[{,=") <= MR_MAX_MARKS ||
           MR_FAIL(reader->error,
                   "it has more than the limit of %d brackets, commas and equals signs",
                   MR_MAX_MARKS);
}

bool mr_reader_between(struct mr_reader *reader, struct mr_setting setting, double least,
                       double most, double *value)
{
    return !setting.text || mr_number_read(setting.text, least, most, value, reader->error) ||
           mr_reader_blame(reader, setting);
}

bool mr_reader_number(struct mr_reader *reader, struct mr_setting setting, double *value)
{
    return mr_reader_between(reader, setting, -DBL_MAX, DBL_MAX, value);
}

bool mr_reader_julia(struct mr_reader *reader, struct mr_setting re, struct mr_setting im)
{
    struct mr_julia *julia = &reader->location->view.julia;
    *julia = (struct mr_julia){.is_set = true};
    return mr_reader_between(reader, re, -MR_MAX_EXTENT, MR_MAX_EXTENT, &julia->re) &&
           mr_reader_between(reader, im, -MR_MAX_EXTENT, MR_MAX_EXTENT, &julia->im);
}

bool mr_reader_require(struct mr_reader *reader, struct mr_setting setting, double plain,
                       const char *what)
{
    double value = plain;
    return mr_reader_number(reader, setting, &value) &&
           (value == plain || mr_reader_refuse(reader, setting, what));
}

bool mr_reader_expect(struct mr_reader *reader, struct mr_setting setting, double plain,
                      double tolerance, const char *how)
{
    double value = plain;
    if (!mr_reader_number(reader, setting, &value)) {
        return false;
    }
    if (fabs(value - plain) > tolerance) {
        mr_reader_warn(reader, "the picture is not %s as line %u asks (%s: %.40s)", how,
                       setting.line, setting.key, setting.text);
    }
    return true;
}

bool mr_reader_center(struct mr_reader *reader, struct mr_setting re, struct mr_setting im)
{
    struct mr_view *view = &reader->location->view;
    const char *re_text = re.text ? re.text : "0";
    if (mr_view_set_center(view, re_text, im.text ? im.text : "0", reader->error)) {
        return true;
    }
    return mr_reader_blame(reader, mr_view_set_center(view, re_text, "0", reader->error) ? im : re);
}

bool mr_reader_zoom(struct mr_reader *reader, struct mr_setting zoom, unsigned unit)
{
    return !zoom.text ||
           mr_zoom_factor_read(&reader->location->view, unit, zoom.text, reader->error) ||
           mr_reader_blame(reader, zoom);
}

bool mr_reader_angle(struct mr_reader *reader, struct mr_setting angle, double degrees_per_unit)
{
    double most = MR_MAX_EXTENT / fabs(degrees_per_unit);
    double value = 0;
    bool ok = mr_reader_between(reader, angle, -most, most, &value);
    if (ok && angle.text) {
        double degrees = fmax(fmin(value * degrees_per_unit, MR_MAX_EXTENT), -MR_MAX_EXTENT);
        reader->location->view.angle_degrees = degrees == 0 ? 0 : degrees; /* never -0 */
    }
    return ok;
}

bool mr_reader_iterations(struct mr_reader *reader, struct mr_setting iterations)
{
    const char *text = iterations.text;
    uint32_t *limit = &reader->location->view.iterations;
    double value = 0;
    if (!text) {
        return true;
    }
    if (mr_number_read(text, MR_MAX_ITERATIONS + 1.0, INFINITY, &value, reader->error)) {
        *limit = MR_MAX_ITERATIONS;
        mr_reader_warn(reader, "the limit of %.40s iterations is lowered to %u", text, *limit);
        return true;
    }
    return mr_number_read_whole(text, 1, MR_MAX_ITERATIONS, limit, reader->error) ||
           mr_reader_blame(reader, iterations);
}

/* The bailout does not move the set's edge, so a value outside our range needs no warning. */
bool mr_reader_bailout(struct mr_reader *reader, struct mr_setting radius)
{
    double *bailout = &reader->location->view.bailout;
    bool ok = mr_reader_number(reader, radius, bailout);
    *bailout = fmin(fmax(*bailout, 2), MR_MAX_EXTENT);
    return ok;
}
