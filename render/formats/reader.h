/*
 * What the readers of location and palette formats share: walking lines, reading a value with its
 * line number into the view, and wording refusals and warnings.
 */
#ifndef MR_RENDER_FORMATS_READER_H
#define MR_RENDER_FORMATS_READER_H

#include "render/place/location.h"

/* Texts reach a reader through mr_plain_text_normalize. A reader may change its text. */
#define MR_BLANKS " \t\f\v\x1A" /* the last is DOS's end of file */
#define MR_SPACES MR_BLANKS "\n"

/* Brackets, commas and equals signs in JSON or TOML. Each may cost its parser a node. */
#define MR_MAX_MARKS 20000

/* How strongly a text looks like a format. The format with the strongest evidence reads it. */
enum mr_evidence {
    MR_EVIDENCE_NONE,
    MR_EVIDENCE_FAINT, /* its syntax alone: enough to say what is wrong, if nothing else fits */
    MR_EVIDENCE_LIKELY,
    MR_EVIDENCE_SURE, /* a key that is the format's own */
};

/* The location starts as mr_location_init leaves it. */
struct mr_reader {
    struct mr_location *location;
    struct mr_location_request wanted;
    struct mr_error *error;
};

/* A value in a file. With no text it is absent, and the functions below then change nothing. */
struct mr_setting {
    const char *key;
    char *text;
    unsigned line;
};

/* The next line that is neither empty nor a ; or # comment, past its indent; or the text's end. */
const char *mr_reader_first_line(const char *text);
const char *mr_reader_next_line(const char *line);

/* The first such line that passes, or NULL. A line runs on into the rest of the text. */
const char *mr_reader_find_line(const char *text, bool (*passes)(const char *line));

/* Blanks out the lines of prose before the first that passes, for a parser that allows none. */
void mr_reader_drop_title(char *text, bool (*passes)(const char *line));

/* The number of the line that has this place of the text. */
unsigned mr_reader_line_of(const char *text, const char *place);

/* Cuts the spaces from both ends, in place. */
char *mr_reader_trim(char *text);

/* How many of the text's characters are among the marks. */
size_t mr_reader_count_marks(const char *text, const char *marks);

/* Cuts the text at each separator, in place, and counts the parts; stores the first `most`. */
size_t mr_reader_split(struct mr_setting setting, const char *separator, struct mr_setting *parts,
                       size_t most);

/* Puts the setting's line and key before the error's message. Always false. */
bool mr_reader_blame(struct mr_reader *reader, struct mr_setting setting);

/* Refuses a file, for drawing `what` because of this setting. Always false. */
bool mr_reader_refuse(struct mr_reader *reader, struct mr_setting setting, const char *what);

void mr_reader_warn(struct mr_reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Notes that the picture is coloured without this setting, unless it is absent or `plain`. */
void mr_reader_forgo_colouring(struct mr_reader *reader, struct mr_setting setting,
                               const char *plain);

/* Refuses a file that lacks this part of the centre, or both for NULL. Always false. */
bool mr_reader_lack_center(struct mr_reader *reader, const char *part);

/* Adds a list of numbers with commas between, three to a colour, to the location's palette. */
bool mr_reader_colours(struct mr_reader *reader, struct mr_setting list, bool blue_first);

/* Lays a long palette out wider: hundreds of unrelated colours at our pace would be noise. */
void mr_reader_calm_palette(struct mr_reader *reader);

bool mr_reader_check_marks(struct mr_reader *reader, const char *text);

bool mr_reader_number(struct mr_reader *reader, struct mr_setting setting, double *value);
bool mr_reader_between(struct mr_reader *reader, struct mr_setting setting, double least,
                       double most, double *value);

/* Refuses the file as `what` unless the setting is absent or this number. */
bool mr_reader_require(struct mr_reader *reader, struct mr_setting setting, double plain,
                       const char *what);

/* Warns that the picture is not `how` unless the setting is absent or near this number. */
bool mr_reader_expect(struct mr_reader *reader, struct mr_setting setting, double plain,
                      double tolerance, const char *how);

/* These set a part of the view. A part of the centre that is absent is 0. */
bool mr_reader_center(struct mr_reader *reader, struct mr_setting re, struct mr_setting im);
bool mr_reader_zoom(struct mr_reader *reader, struct mr_setting zoom, unsigned unit);
bool mr_reader_angle(struct mr_reader *reader, struct mr_setting angle, double degrees_per_unit);
bool mr_reader_iterations(struct mr_reader *reader, struct mr_setting iterations);
bool mr_reader_bailout(struct mr_reader *reader, struct mr_setting radius);

#endif
