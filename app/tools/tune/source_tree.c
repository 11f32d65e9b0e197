#include "app/tools/tune/source_tree.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/support/text.h"
#include "app/tools/source/script.h"
#include "app/tools/source/source_file.h"
#include "app/tools/toolchain/elf.h"

#define MOST_WIDENINGS 5   /* the starting folders, and four levels of parents */
#define MOST_ENTRIES 30000 /* under one folder, the shallowest first */
#define MOST_FILE_BYTES (4 << 20)
#define MOST_TEXT_BYTES ((size_t)256 << 20)
#define MOST_INCLUDERS 200
#define RANK_OF_NAMED 1000

#define UNIT_SUFFIXES ".cu .cpp .cc .cxx .c"
#define HEADER_SUFFIXES ".cuh .h .hpp .hh .hxx .inl .inc .tpp .cuinl"

#define BEFORE_KERNEL "(__global__[^;{}]*\\b|\\bvoid\\s+)"

/* Only plain values: a Makefile's variables are not expanded. */
#define MAKE_FLAG                                                                                  \
    "(?<![^\\s=])(-D\\w+(=[\\w.+-]+)?|--?use_fast_math|--?(ftz|fmad|prec-div|prec-sqrt)=(true|"    \
    "false)|"                                                                                      \
    "--?maxrregcount=\\d+|--?std=c\\+\\+(17|20)|--(expt-)?extended-lambda|--expt-relaxed-"         \
    "constexpr)(?!\\S)"

struct file {
    const char *path;
    char *text; /* NULL until it is needed; empty if it is no source, or cannot be read */
};

static const char *folder_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return g_intern_string(folder);
}

static void add_root(struct mr_source_tree *tree, const char *folder)
{
    g_autofree char *real = realpath(folder, NULL);
    if (real && strcmp(real, "/") != 0) {
        g_ptr_array_add(tree->roots, (char *)g_intern_string(real));
    }
}

/* The script that a word of a command names, or NULL. After `-m`, the word is a module. */
static const char *script_at(const char *word, bool is_module)
{
    g_autoptr(GString) path = g_string_new(word);
    if (is_module) {
        g_string_replace(path, ".", "/", 0);
        g_string_append(path, g_file_test(path->str, G_FILE_TEST_IS_DIR) ? "/__main__.py" : ".py");
    }
    g_autofree char *real = mr_script_is_one(path->str) ? realpath(path->str, NULL) : NULL;
    return g_intern_string(real);
}

void mr_source_tree_init(struct mr_source_tree *tree, const char *executable,
                         const struct mr_names *command, const char *source)
{
    struct stat status;
    *tree = (struct mr_source_tree){
        g_ptr_array_new(), g_hash_table_new(NULL, NULL),
        g_array_new(false, false, sizeof(struct file)), .executable = g_intern_string(executable),
        .owner = stat(executable, &status) == 0 ? status.st_uid : geteuid()};
    if (source) {
        add_root(tree, folder_of(source));
    }
    tree->script = source ? script_at(source, false) : NULL;
    for (size_t i = 0; !tree->script && i < command->count; i++) {
        tree->script =
            script_at(command->items[i], i > 0 && strcmp(command->items[i - 1], "-m") == 0);
    }
    if (tree->script) {
        add_root(tree, folder_of(tree->script));
    }
    if (!g_str_has_prefix(basename(executable), "python") &&
        !g_str_has_prefix(executable, "/usr/bin/")) { /* such as another interpreter */
        add_root(tree, folder_of(executable));
    }
    add_root(tree, ".");
}

void mr_source_tree_destroy(struct mr_source_tree *tree)
{
    if (!tree->files) {
        return;
    }
    for (guint i = 0; i < tree->files->len; i++) {
        g_free(g_array_index(tree->files, struct file, i).text);
    }
    g_array_unref(tree->files);
    g_hash_table_unref(tree->listed);
    g_ptr_array_unref(tree->roots);
    *tree = (struct mr_source_tree){0};
}

static bool is_users_file(const struct mr_source_tree *tree, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size <= MOST_FILE_BYTES &&
           (status.st_uid == geteuid() || status.st_uid == tree->owner);
}

static bool has_suffix(const char *path, const char *suffixes)
{
    const char *dot = strrchr(basename(path), '.');
    g_autofree char *lower = g_ascii_strdown(dot ? dot : "?", -1);
    return mr_text_among(lower, strlen(lower), suffixes);
}

/* Hidden folders and links to folders are left out. */
static void list_under(struct mr_source_tree *tree, const char *root)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_ptr_array_add(folders, (char *)root);
    size_t entries = 0;
    for (guint i = 0; i < folders->len && entries < MOST_ENTRIES; i++) {
        g_autoptr(GDir) folder = g_hash_table_add(tree->listed, folders->pdata[i])
                                     ? g_dir_open(folders->pdata[i], 0, NULL)
                                     : NULL;
        for (const char *name = NULL;
             folder && entries < MOST_ENTRIES && (name = g_dir_read_name(folder)); entries++) {
            g_autofree char *path = g_build_filename(folders->pdata[i], name, NULL);
            struct stat status;
            if (*name == '.' || lstat(path, &status) != 0) {
                continue;
            }
            if (S_ISDIR(status.st_mode)) {
                g_ptr_array_add(folders, (char *)g_intern_string(path));
            } else if (is_users_file(tree, path)) {
                g_array_append_vals(tree->files, &(struct file){.path = g_intern_string(path)}, 1);
            }
        }
    }
}

/* The search does not leave a repository, nor climb into the home folder or a shared one like /tmp.
 */
static bool may_leave(const char *folder)
{
    const char *parent = folder_of(folder);
    g_autofree char *repository = g_build_filename(folder, ".git", NULL);
    g_autofree char *inside = g_strconcat(parent, "/", NULL);
    g_autofree char *home = g_strconcat(g_get_home_dir(), "/", NULL);
    struct stat status;
    return access(repository, F_OK) != 0 && strcmp(parent, "/") != 0 &&
           !g_str_has_prefix(home, inside) && stat(parent, &status) == 0 &&
           !(status.st_mode & S_ISVTX);
}

/* Lists the next folders. False if there are no more. */
static bool widen(struct mr_source_tree *tree)
{
    if (tree->widenings == MOST_WIDENINGS) {
        return false;
    }
    for (guint i = 0; i < tree->roots->len; i++) {
        if (tree->widenings > 0 && may_leave(tree->roots->pdata[i])) {
            tree->roots->pdata[i] = (char *)folder_of(tree->roots->pdata[i]);
        }
        list_under(tree, tree->roots->pdata[i]);
    }
    tree->widenings++;
    return true;
}

/* Python's installed packages are libraries, even in an environment inside the project. */
static const char *text_of(struct mr_source_tree *tree, struct file *file)
{
    struct mr_error unreadable;
    if (!file->text && tree->text_bytes < MOST_TEXT_BYTES &&
        has_suffix(file->path, UNIT_SUFFIXES " " HEADER_SUFFIXES " .py") &&
        !strstr(file->path, "/site-packages/") && !strstr(file->path, "/dist-packages/")) {
        file->text = mr_source_file_read(file->path, &unreadable);
        tree->text_bytes += file->text ? strlen(file->text) : 0;
    }
    file->text = file->text ? file->text : g_strdup("");
    return file->text;
}

/* Adds the files that have the word between those two regular expressions. */
static void add_matches(struct mr_source_tree *tree, const char *before, const char *word,
                        const char *after, GPtrArray *found)
{
    g_autofree char *escaped = g_regex_escape_string(word, -1);
    g_autofree char *pattern = g_strconcat(before, escaped, after, NULL);
    for (guint i = 0; i < tree->files->len && found->len < MOST_INCLUDERS; i++) {
        struct file *file = &g_array_index(tree->files, struct file, i);
        if (strstr(text_of(tree, file), word) && !g_ptr_array_find(found, file->path, NULL) &&
            g_regex_match_simple(pattern, file->text, G_REGEX_RAW, 0)) {
            g_ptr_array_add(found, (char *)file->path);
        }
    }
}

static unsigned common_length(const char *a, const char *b)
{
    unsigned length = 0;
    while (a[length] && a[length] == b[length]) {
        length++;
    }
    return length;
}

static unsigned common_folders(const char *a, const char *b)
{
    unsigned count = 0;
    for (unsigned i = common_length(a, b); i-- > 0;) {
        count += a[i] == '/';
    }
    return count;
}

/* nvcc leaves a symbol such as tmpxft_0000-6_main.cudafe1.cpp for each file that it compiles. */
static bool is_named(struct mr_bytes symbols, const char *path)
{
    const char *name = basename(path);
    g_autofree char *mark =
        g_strdup_printf("_%.*s.cudafe1.", (int)(strrchr(name, '.') - name), name);
    return symbols.data && memmem(symbols.data, symbols.size, mark, strlen(mark));
}

/* Of equals, the shorter path comes first, since a copy tends to lie deeper or have a longer name.
 */
static int likeliest_first(const void *left, const void *right)
{
    const struct mr_source_unit *a = left;
    const struct mr_source_unit *b = right;
    int order = (int)b->rank - (int)a->rank;
    order = order ? order : (int)strlen(a->path) - (int)strlen(b->path);
    return order ? order : strcmp(a->path, b->path);
}

static void add_units(struct mr_source_tree *tree, const char *kernel, struct mr_bytes symbols,
                      GArray *units)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    if (kernel) {
        size_t length = 0;
        const char *start = mr_text_bare_name(kernel, &length);
        g_autofree char *name = g_strndup(start, length);
        add_matches(tree, BEFORE_KERNEL, name, "\\s*\\([^;{]*\\{", found);
    }
    for (guint i = 0; i < found->len; i++) {
        add_matches(tree, "#\\s*include\\s*[<\"]([^>\"\\n]*/)?",
                    basename((const char *)found->pdata[i]), "[>\"]", found);
    }
    for (guint i = 0; i < tree->files->len; i++) {
        const char *path = g_array_index(tree->files, struct file, i).path;
        if (!has_suffix(path, UNIT_SUFFIXES) || (kernel && !g_ptr_array_find(found, path, NULL))) {
            continue;
        }
        bool named = is_named(symbols, path);
        struct mr_source_unit unit = {path, .rank = (named ? RANK_OF_NAMED : 0) +
                                                    common_folders(path, tree->executable)};
        if (named || (kernel && has_suffix(path, ".cu"))) {
            g_array_append_val(units, unit);
        }
    }
}

GArray *mr_source_tree_units(struct mr_source_tree *tree, const char *kernel)
{
    GArray *units = g_array_new(false, false, sizeof(struct mr_source_unit));
    g_autoptr(GMappedFile) file = g_mapped_file_new(tree->executable, false, NULL);
    struct mr_bytes image = {file ? g_mapped_file_get_contents(file) : NULL,
                             file ? g_mapped_file_get_length(file) : 0};
    do {
        add_units(tree, kernel, mr_elf_section(image, ".strtab", ""), units);
    } while (units->len == 0 && widen(tree));
    g_array_sort(units, likeliest_first);
    return units;
}

GPtrArray *mr_source_tree_naming(struct mr_source_tree *tree, const char *kernel)
{
    GPtrArray *found = g_ptr_array_new();
    do {
        add_matches(tree, BEFORE_KERNEL, kernel, "\\s*\\(", found);
        add_matches(tree, "[\"']", kernel, "[\"'<]", found);
    } while (found->len == 0 && widen(tree));
    return found;
}

/* Of headers with one name, that whose path starts most like the unit's is taken, then the
 * shortest. */
static bool is_nearer(const char *a, const char *b, const char *unit)
{
    int order = (int)common_length(a, unit) - (int)common_length(b, unit);
    order = order ? order : (int)strlen(b) - (int)strlen(a);
    return (order ? order : strcmp(b, a)) > 0;
}

const char *mr_source_tree_header_folder(struct mr_source_tree *tree, const char *header,
                                         const char *unit)
{
    const char *best = NULL;
    do {
        for (guint i = 0; i < tree->files->len; i++) {
            const char *path = g_array_index(tree->files, struct file, i).path;
            if (mr_text_path_ends(path, header) && strlen(path) > strlen(header) &&
                (!best || is_nearer(path, best, unit))) {
                best = path;
            }
        }
    } while (!best && widen(tree));
    g_autofree char *folder = best ? g_strndup(best, strlen(best) - strlen(header) - 1) : NULL;
    return g_intern_string(folder);
}

static char *read_makefile(const struct mr_source_tree *tree, const char *unit)
{
    const char *folders[] = {folder_of(unit), folder_of(tree->executable),
                             folder_of(folder_of(unit))};
    const char *names[] = {"GNUmakefile", "makefile", "Makefile"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders) * G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(folders[i / G_N_ELEMENTS(names)],
                                                 names[i % G_N_ELEMENTS(names)], NULL);
        struct mr_error unreadable;
        if (is_users_file(tree, path)) {
            return mr_source_file_read(path, &unreadable);
        }
    }
    return NULL;
}

void mr_source_tree_add_make_flags(const struct mr_source_tree *tree, const char *unit, bool all,
                                   struct mr_names *flags)
{
    g_autofree char *text = read_makefile(tree, unit);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", 0);
    g_autoptr(GRegex) pattern = g_regex_new(MAKE_FLAG, G_REGEX_RAW, 0, NULL);
    int depth = 0;
    for (char **line = lines; *line; line++) {
        (*line)[strcspn(*line, "#")] = '\0';
        size_t length = strcspn(g_strstrip(*line), " \t(");
        depth += mr_text_among(*line, length, "ifeq ifneq ifdef ifndef") -
                 mr_text_among(*line, length, "endif");
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(pattern, *line, 0, &match);
             (all || depth == 0) && g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_autofree char *flag = g_match_info_fetch(match, 0);
            if (flags->count == 0 || !g_strv_contains(flags->items, flag)) {
                mr_names_add(flags, g_intern_string(flag));
            }
        }
    }
}
