#include "render/place/view_json.h"

#include <math.h>

#include "render/support/number.h"

json_t *mr_json_document(void)
{
    return json_pack("{s:i, s:s}", "schema", MR_JSON_SCHEMA, "version", MR_VERSION);
}

json_t *mr_view_to_json(const struct mr_view *view)
{
    g_auto(mr_view_text) text = mr_view_text_of(view);
    json_t *julia = view->julia.is_set ? json_pack("[ss]", text.julia_re, text.julia_im) : NULL;
    return json_pack("{s:o*, s:[ss], s:s, s:f, s:b, s:I, s:f}", "julia", julia, "center", text.re,
                     text.im, "span", text.span, "angle", view->angle_degrees, "mirror",
                     view->mirror, "iterations", (json_int_t)view->iterations, "bailout",
                     view->bailout);
}

/* A key that is missing leaves the value alone. */
static bool read_number(const json_t *object, const char *key, double least, double most,
                        double *value, struct mr_error *error)
{
    const json_t *number = json_object_get(object, key);
    if (!number) {
        return true;
    }
    *value = json_number_value(number);
    return (json_is_number(number) && *value >= least && *value <= most) ||
           MR_FAIL(error, "\"%s\" must be a number from %.10g to %.10g", key, least, most);
}

/* A key that is mistyped, or that asks for what we can't draw, must not be passed over. */
static bool check_keys(const json_t *object, struct mr_error *error)
{
    json_auto_t *rest = json_deep_copy(object);
    static const char *const known[] = {"center",     "span",    "angle", "mirror",
                                        "iterations", "bailout", "julia"};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        json_object_del(rest, known[i]);
    }
    return json_object_size(rest) == 0 || MR_FAIL(error, "\"%.60s\" is not part of a view",
                                                  json_object_iter_key(json_object_iter(rest)));
}

static bool read_julia(struct mr_julia *julia, const json_t *pair, struct mr_error *error)
{
    if (!pair) {
        return true;
    }
    const char *re = json_string_value(json_array_get(pair, 0));
    const char *im = json_string_value(json_array_get(pair, 1));
    if (!re || !im || json_array_size(pair) != 2) {
        return MR_FAIL(error,
                       "\"julia\" must be two numbers in quotes, such as [\"-0.8\", \"0.156\"]");
    }
    julia->is_set = true;
    return (mr_number_read(re, -MR_MAX_EXTENT, MR_MAX_EXTENT, &julia->re, error) &&
            mr_number_read(im, -MR_MAX_EXTENT, MR_MAX_EXTENT, &julia->im, error)) ||
           MR_FAIL(error, "\"julia\": %s", error->message);
}

static bool read_fields(struct mr_view *view, const json_t *object, struct mr_error *error)
{
    const json_t *center = json_object_get(object, "center");
    const char *re = json_string_value(json_array_get(center, 0));
    const char *im = json_string_value(json_array_get(center, 1));
    const char *span = json_string_value(json_object_get(object, "span"));
    const json_t *mirror = json_object_get(object, "mirror");
    if (!re || !im || json_array_size(center) != 2) {
        return MR_FAIL(error,
                       "\"center\" must be two numbers in quotes, such as [\"-0.75\", \"0\"]");
    }
    if (!span) {
        return MR_FAIL(error, "\"span\" must be a number in quotes, such as \"2.5\"");
    }
    if (mirror && !json_is_boolean(mirror)) {
        return MR_FAIL(error, "\"mirror\" must be true or false");
    }
    if (!mr_view_set_center(view, re, im, error)) {
        return MR_FAIL(error, "\"center\": %s", error->message);
    }
    if (!mr_view_set_span(view, span, error)) {
        return MR_FAIL(error, "\"span\": %s", error->message);
    }
    double iterations = view->iterations;
    if (!read_julia(&view->julia, json_object_get(object, "julia"), error) ||
        !read_number(object, "angle", -MR_MAX_EXTENT, MR_MAX_EXTENT, &view->angle_degrees, error) ||
        !read_number(object, "bailout", 2, MR_MAX_EXTENT, &view->bailout, error) ||
        !read_number(object, "iterations", 1, MR_MAX_ITERATIONS, &iterations, error)) {
        return false;
    }
    view->mirror = json_is_true(mirror);
    view->iterations = (uint32_t)iterations;
    return iterations == floor(iterations) ||
           MR_FAIL(error, "\"iterations\" must be a whole number");
}

bool mr_view_from_json(struct mr_view *view, const json_t *object, struct mr_error *error)
{
    if (!json_is_object(object)) {
        return MR_FAIL(error, "there is no \"view\" in it");
    }
    struct mr_view read;
    mr_view_init(&read);
    bool ok = check_keys(object, error) && read_fields(&read, object, error);
    if (ok) {
        mr_view_copy(view, &read);
    }
    mr_view_destroy(&read);
    return ok;
}
