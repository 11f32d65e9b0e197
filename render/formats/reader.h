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
    MR_EVIDENCE_FAINT, /* only the syntax fits; if no other format does, this one names the fault */
    MR_EVIDENCE_LIKELY,
    MR_EVIDENCE_SURE, /* the text has a key that only this format uses */
};

/* The location starts as mr_location_init leaves it. */
struct mr_reader {
    struct mr_location *location;
    struct mr_location_request wanted;
    struct mr_error *error;
};

/* A value in a file. If `text` is NULL the value is absent, and the functions below ignore it. */
struct mr_setting {
    const char *key;
    char *text;
    unsigned line;
};

/* The next line that is neither empty nor a ; or # comment, past its indent; or the text's end. */
const char *mr_reader_first_line(const char *text);
const char *mr_reader_next_line(const char *line);

/* The first line, comments aside, that `passes` accepts; or NULL. Lines are not NUL-terminated. */
const char *mr_reader_find_line(const char *text, bool (*passes)(const char *line));

/* Blanks out prose above the first line that `passes` accepts, for parsers that allow no title. */
void mr_reader_drop_title(char *text, bool (*passes)(const char *line));

/* The number of the line that holds this position in the text. */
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

/* Refuses the file because this setting makes it draw `what`. Always returns false. */
bool mr_reader_refuse(struct mr_reader *reader, struct mr_setting setting, const char *what);

void mr_reader_warn(struct mr_reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Warns that this colour setting is ignored, unless it is absent or has the value `plain`. */
void mr_reader_forgo_colouring(struct mr_reader *reader, struct mr_setting setting,
                               const char *plain);

/* Refuses a file that lacks this part of the centre, or both for NULL. Always false. */
bool mr_reader_lack_center(struct mr_reader *reader, const char *part);

/* Adds a list of numbers with commas between, three to a colour, to the location's palette. */
bool mr_reader_colours(struct mr_reader *reader, struct mr_setting list, bool blue_first);

/* Stretches a long palette, since hundreds of unrelated colours would otherwise look like noise. */
void mr_reader_calm_palette(struct mr_reader *reader);

bool mr_reader_check_marks(struct mr_reader *reader, const char *text);

bool mr_reader_number(struct mr_reader *reader, struct mr_setting setting, double *value);
bool mr_reader_between(struct mr_reader *reader, struct mr_setting setting, double least,
                       double most, double *value);

/* Refuses the file for drawing `what`, unless the setting is absent or equals `plain`. */
bool mr_reader_require(struct mr_reader *reader, struct mr_setting setting, double plain,
                       const char *what);

/*
 * Warns that the picture is not drawn `how`, such as "stretched", if the setting is further than
 * `tolerance` from `plain`.
 */
bool mr_reader_expect(struct mr_reader *reader, struct mr_setting setting, double plain,
                      double tolerance, const char *how);

/* These set a part of the view. A part of the centre or of c that is absent is 0. */
bool mr_reader_julia(struct mr_reader *reader, struct mr_setting re, struct mr_setting im);
bool mr_reader_center(struct mr_reader *reader, struct mr_setting re, struct mr_setting im);
bool mr_reader_zoom(struct mr_reader *reader, struct mr_setting zoom, unsigned unit);
bool mr_reader_angle(struct mr_reader *reader, struct mr_setting angle, double degrees_per_unit);
bool mr_reader_iterations(struct mr_reader *reader, struct mr_setting iterations);
bool mr_reader_bailout(struct mr_reader *reader, struct mr_setting radius);

#endif
