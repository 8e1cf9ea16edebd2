#include "examples/cli/experiment/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "nn/base/file.h"
#include "nn/base/json.h"

#define RECORD "experiment.json"
#define LOCK ".gradus-lock"
#define FORMAT "gradus experiment"

static const char *const PART_FILES[] = {"train.jsonl", "valid.jsonl", "test.jsonl"};

char *cli_part_path(const char *folder, cli_part part)
{
    return g_build_filename(folder, PART_FILES[part], NULL);
}

char *cli_model_path(const char *folder, const cli_variant *variant, int seed_index)
{
    g_autofree char *name =
        g_strdup_printf("seed-%ld.safetensors", (long)variant->first_seed + seed_index);
    return g_build_filename(folder, variant->folder, name, NULL);
}

static char *checksum_of(const void *bytes, size_t size)
{
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x", (guint64)XXH3_64bits(bytes, size));
}

char *cli_file_checksum(const char *path)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    return file ? checksum_of(g_mapped_file_get_contents(file), g_mapped_file_get_length(file))
                : NULL;
}

static const char *recorded_text(const cli_folder *folder, const char *key)
{
    return json_string_value(json_object_get(folder->record, key));
}

static bool save_record(const cli_folder *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder->path, RECORD, NULL);
    char *text = json_dumps(folder->record, JSON_INDENT(1) | JSON_REAL_PRECISION(10));
    const bool well = nn_file_write(path, text, strlen(text), error);
    free(text);
    return well;
}

static bool is_another(const cli_folder *folder, const char *how, GError **error)
{
    return nn_fail(error, NN_ERROR_FILE,
                   "%s holds a different experiment: %s. Choose another --out", folder->path, how);
}

/* ---- Opening ---- */

/* A file manager leaves hidden files behind, and a killed program the draft of the record. */
static bool is_empty(const char *path)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));)
        if (*name != '.' && !g_str_has_prefix(name, RECORD ".gradus-"))
            return false;
    return true;
}

static bool claim(cli_folder *folder, GError **error)
{
    g_autofree char *record_path = g_build_filename(folder->path, RECORD, NULL);
    g_autofree char *lock_path = g_build_filename(folder->path, LOCK, NULL);
    folder->created = !g_file_test(folder->path, G_FILE_TEST_EXISTS);
    if (g_mkdir_with_parents(folder->path, 0777) != 0 ||
        (folder->lock = nn_file_hold(lock_path, false)) < 0)
        return nn_fail(error, NN_ERROR_FILE, "cannot write the folder %s: %s", folder->path,
                       errno == EWOULDBLOCK ? "another experiment is running in it"
                                            : g_strerror(errno));
    folder->record = json_load_file(record_path, 0, NULL);
    if (g_strcmp0(recorded_text(folder, "format"), FORMAT) == 0 &&
        json_is_object(json_object_get(folder->record, "variants")))
        return true;
    if (!is_empty(folder->path))
        return nn_fail(error, NN_ERROR_FILE,
                       "%s holds other files, and no experiment: choose a new or empty --out",
                       folder->path);
    folder->record = json_pack("{ss s{}}", "format", FORMAT, "variants");
    folder->claimed = true;
    return save_record(folder, error);
}

/* The keys keep the order of the corpus's columns, which a model remembers for later test files. */
static GString *json_lines(const nn_corpus *corpus, const nn_layout *layout)
{
    GString *lines = g_string_new(NULL);
    for (const nn_pair *pair = corpus->pairs; pair < corpus->pairs + corpus->count; pair++) {
        g_autoptr(json_t) object =
            layout->column[NN_SOURCE] <= layout->column[NN_TARGET]
                ? json_pack("{ss ss}", "source", pair->source, "target", pair->target)
                : json_pack("{ss ss}", "target", pair->target, "source", pair->source);
        char *line = json_dumps(object, 0);
        g_string_append_c(g_string_append(lines, line), '\n');
        free(line);
    }
    return lines;
}

/* All are checked before any is written. */
static bool keep_pairs(cli_folder *folder, nn_corpus *const parts[], bool write, GError **error)
{
    for (cli_part part = 0; part < CLI_PARTS; part++) {
        g_autoptr(GString) lines = json_lines(parts[part], &parts[CLI_TRAIN]->layout);
        g_autofree char *path = cli_part_path(folder->path, part);
        g_autofree char *wanted = checksum_of(lines->str, lines->len);
        g_autofree char *found = cli_file_checksum(path);
        const char *recorded = recorded_text(folder, PART_FILES[part]);
        g_autofree char *how = g_strdup_printf("its %s has other pairs", PART_FILES[part]);
        if ((recorded && !g_str_equal(recorded, wanted)) || (found && !g_str_equal(found, wanted)))
            return is_another(folder, how, error);
        if (write && !found && !nn_file_write(path, lines->str, lines->len, error))
            return false;
        json_object_set_new(folder->record, PART_FILES[part], json_string(wanted));
    }
    return true;
}

cli_folder *cli_folder_open(const char *path, nn_corpus *const parts[CLI_PARTS], GError **error)
{
    /* The path goes on command lines, where it must look like neither a flag nor "builtin:". */
    const bool plain = *path != '-' && !nn_is_builtin_name(path);
    cli_folder start = {.path = g_strconcat(plain ? "" : "./", path, NULL), .lock = -1};
    g_autoptr(cli_folder) folder = g_memdup2(&start, sizeof start);
    const bool well = claim(folder, error) &&
                      (folder->claimed || keep_pairs(folder, parts, false, error)) &&
                      keep_pairs(folder, parts, true, error);
    return well ? g_steal_pointer(&folder) : NULL;
}

static void remove_file(const cli_folder *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    unlink(path);
}

void cli_folder_close(cli_folder *folder)
{
    if (folder->claimed && json_object_size(json_object_get(folder->record, "variants")) == 0) {
        for (cli_part part = 0; part < CLI_PARTS; part++)
            remove_file(folder, PART_FILES[part]);
        remove_file(folder, RECORD);
    }
    if (folder->lock >= 0) {
        remove_file(folder, LOCK);
        close(folder->lock);
    }
    if (folder->created)
        rmdir(folder->path); /* only if it is empty */
    json_decref(folder->record);
    g_free(folder->path);
    g_free(folder);
}

/* ---- The variants ---- */

/* A key of `a` whose value `b` does not share, or NULL. */
static const char *differing_key(json_t *a, const json_t *b)
{
    for (void *item = json_object_iter(a); item; item = json_object_iter_next(a, item))
        if (!json_equal(json_object_iter_value(item),
                        json_object_get(b, json_object_iter_key(item))))
            return json_object_iter_key(item);
    return NULL;
}

static bool check_variants(const cli_folder *folder, const json_t *planned, GError **error)
{
    json_t *recorded = json_object_get(folder->record, "variants");
    const char *name = differing_key(recorded, planned);
    if (!name)
        return true;
    json_t *then = json_object_get(recorded, name), *now = json_object_get(planned, name);
    const char *flag =
        differing_key(then, now) ? differing_key(then, now) : differing_key(now, then);
    g_autofree char *how = now ? g_strdup_printf("its %s has another --%s", name, flag)
                               : g_strdup_printf("it has the variant %s", name);
    return is_another(folder, how, error);
}

bool cli_folder_record(cli_folder *folder, const GPtrArray *variants, bool rebuilt, int *threads,
                       GError **error)
{
    g_autoptr(json_t) planned = json_object();
    for (guint i = 0; i < variants->len; i++) {
        const cli_variant *variant = variants->pdata[i];
        json_object_set(planned, variant->folder, variant->training);
    }
    if (!check_variants(folder, planned, error))
        return false;

    /* After an edit to a layer, the old models would pass for the new code's. */
    g_autofree char *build = cli_file_checksum(cli_own_program());
    if (recorded_text(folder, "build") && !rebuilt &&
        g_strcmp0(build, recorded_text(folder, "build")) != 0)
        return nn_fail(
            error, NN_ERROR_FILE,
            "gradus has been rebuilt since the models in %s were trained. Choose another "
            "--out; or delete the folder of each variant that your change touches, and "
            "add --rebuilt",
            folder->path);
    const json_int_t before = json_integer_value(json_object_get(folder->record, "threads"));
    *threads = before > 0 ? MIN(before, 1024) : *threads;
    json_object_update_new(folder->record, json_pack("{ss* si sO}", "build", build, "threads",
                                                     *threads, "variants", planned));
    return save_record(folder, error);
}
