/* Before anything is trained: what each variant comes to, and whether it can be trained at all.
 * `train --dry-run` is the judge, so nothing here knows any setting. */
#include "examples/cli/experiment/variants.h"

#include <string.h>
#include <sys/wait.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "examples/cli/experiment/folder.h"
#include "examples/cli/experiment/progress.h"
#include "examples/cli/flags.h"
#include "examples/cli/options.h"
#include "nn/base/json.h"
#include "nn/translator/translate.h"

/* On Linux this stays the same code even if you rebuild while an experiment runs. */
const char *cli_own_program(void)
{
#ifdef __APPLE__
    static char path[4096];
    _NSGetExecutablePath(path, &(uint32_t){sizeof path});
    return path;
#else
    return "/proc/self/exe";
#endif
}

static const cli_flag *flag_at(const cli_variant *variant, guint index)
{
    return index < variant->flags->len ? &g_array_index(variant->flags, cli_flag, index) : NULL;
}

static void add_words(GStrvBuilder *line, const cli_variant *variant, bool of_search)
{
    const cli_flag *flag = NULL;
    for (guint i = 0; (flag = flag_at(variant, i)); i++)
        if (flag->of_search == of_search)
            g_strv_builder_add(line, flag->word);
}

GStrvBuilder *cli_training_line(const cli_variant *variant, const char *folder)
{
    g_autofree char *train = cli_part_path(folder, CLI_TRAIN);
    g_autofree char *valid = cli_part_path(folder, CLI_VALID);
    GStrvBuilder *line = g_strv_builder_new();
    const char *words[] = {cli_own_program(), "train", train, "--valid", valid};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        g_strv_builder_add(line, words[i]);
    add_words(line, variant, false);
    return line;
}

/* ---- Trying a variant ---- */

static bool try_search(cli_variant *variant, GError **error)
{
    static const cli_command command = {.more_options = cli_add_search_options,
                                        .run = cli_complete_search};
    g_autoptr(GStrvBuilder) line = g_strv_builder_new();
    g_strv_builder_add(line, "search");
    g_strv_builder_add(line, "--search=beam");
    add_words(line, variant, true);
    g_auto(GStrv) words = g_strv_builder_end(line);
    cli_search = nn_search_with_beam(NN_DEFAULT_BEAM);
    cli_search.seed = 1;
    const bool well = cli_parse_and_run(&command, words, error);
    variant->search = cli_search;
    return well;
}

/* The settings say nearly all. To them come train's other flags, and what the named files hold. */
static void add_other_flags(json_t *training, const cli_variant *variant)
{
    g_autoptr(json_t) others = json_object();
    const cli_flag *flag = NULL;
    for (guint i = 0; (flag = flag_at(variant, i)); i++) {
        const nn_setting *setting = nn_setting_named(flag->name);
        const bool is_tokenizer = setting && setting->type == NN_NAME_OR_FILE;
        if (flag->of_search || !flag->value || g_str_equal(flag->name, "preset") ||
            (json_object_get(training, flag->name) && !is_tokenizer))
            continue;
        g_auto(GStrv) files = is_tokenizer ? nn_subwords_files(flag->value)
                                           : g_strdupv((char *[]){(char *)flag->value, NULL});
        for (char **file = files; file && *file; file++) {
            g_autofree char *checksum = cli_file_checksum(*file);
            g_autofree char *text = cli_printable(checksum ? checksum : *file);
            if (!json_object_get(others, flag->name))
                json_object_set_new(others, flag->name, json_array());
            json_array_append_new(json_object_get(others, flag->name), json_string(text));
        }
    }
    json_object_update(training, others);
}

static bool try_training(cli_variant *variant, const char *folder, GError **error)
{
    g_autoptr(GStrvBuilder) line = cli_training_line(variant, folder);
    g_strv_builder_add(line, "--dry-run");
    g_strv_builder_add(line, "--out=unused");
    g_auto(GStrv) words = g_strv_builder_end(line);
    g_autofree char *printed = NULL;
    g_autofree char *messages = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &printed, &messages, &status,
                      error))
        return false;
    g_autoptr(json_t) plan = json_loads(printed, 0, NULL);
    double parameters = 0, steps = 0, batch = 0;
    if (json_unpack(plan, "{sF sF s{sF si}}", "parameters", &parameters, "steps", &steps,
                    "settings", "batch", &batch, "seed", &variant->first_seed) != 0) {
        g_autofree char *cause = cli_cause_of_failure(messages, status);
        return nn_fail(error, WEXITSTATUS(status) == 2 ? NN_ERROR_USAGE : NN_ERROR_DATA, "%s",
                       cause);
    }
    variant->work = parameters * steps * batch;
    variant->training = json_incref(json_object_get(plan, "settings"));
    add_other_flags(variant->training, variant);
    return true;
}

/* If the complaint is that one of its flags has no effect, takes that flag away and returns it. */
static cli_flag drop_idle_flag(cli_variant *variant, const char *complaint)
{
    const cli_flag *flag = NULL;
    for (guint i = 0; (flag = flag_at(variant, i)); i++) {
        g_autofree char *idle = g_strdup_printf("--%s has no effect", flag->name);
        if (g_str_has_prefix(complaint, idle)) {
            cli_flag dropped = *flag;
            g_array_remove_index(variant->flags, i);
            return dropped;
        }
    }
    return (cli_flag){0};
}

/* ---- Names ---- */

static char *join_labels(const cli_variant *variant, bool with_search)
{
    GString *name = g_string_new(NULL);
    const cli_flag *flag = NULL;
    for (guint i = 0; (flag = flag_at(variant, i)); i++)
        if (flag->label && (with_search || !flag->of_search))
            g_string_append_printf(name, "%s%s", name->len ? "," : "", flag->label);
    return g_string_free(name->len ? name : g_string_append(name, "unchanged"), FALSE);
}

/* A value may be a path, or anything else. Then a hash keeps the folders' names apart. */
static char *folder_name(const cli_variant *variant)
{
    g_autofree char *name = join_labels(variant, false);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    g_autofree char *plain =
        g_strcanon(g_strndup(name, 100), G_CSET_a_2_z G_CSET_DIGITS "=,.+-_", '_');
    return g_str_equal(plain, name) ? g_strdup(name) : g_strdup_printf("%s-%.8s", plain, hash);
}

/* ---- All of them ---- */

/* `idle` gets the complaint about each flag that is left out, by the flag's word. */
static bool plan(cli_variant *variant, const char *folder, GHashTable *idle, GError **error)
{
    for (;;) {
        g_autoptr(GError) problem = NULL;
        if (try_search(variant, &problem) && try_training(variant, folder, &problem))
            break;
        cli_flag dropped = drop_idle_flag(variant, problem->message);
        g_autofree char *name = join_labels(variant, true);
        if (!dropped.name)
            return nn_fail(error, problem->domain == NN_ERROR ? problem->code : NN_ERROR_FILE,
                           "%s: %s", name, problem->message);
        g_hash_table_insert(idle, (char *)dropped.word, g_strdup(problem->message));
    }
    variant->name = join_labels(variant, true);
    variant->folder = folder_name(variant);
    return true;
}

static bool any_has(const GPtrArray *variants, const char *word)
{
    const cli_flag *flag = NULL;
    for (guint v = 0; v < variants->len; v++)
        for (guint i = 0; (flag = flag_at(variants->pdata[v], i)); i++)
            if (g_str_equal(flag->word, word))
                return true;
    return false;
}

static gboolean same_name(const void *a, const void *b)
{
    return g_str_equal(((const cli_variant *)a)->name, ((const cli_variant *)b)->name);
}

bool cli_plan_variants(GPtrArray *variants, const char *folder, GError **error)
{
    g_autoptr(GHashTable) idle = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0, first = 0; i < variants->len; i++) {
        if (!plan(variants->pdata[i], folder, idle, error))
            return false;
        g_ptr_array_find_with_equal_func(variants, variants->pdata[i], same_name, &first);
        if (first < i)
            g_ptr_array_remove_index(variants, i--);
    }
    g_autoptr(GList) words = g_hash_table_get_keys(idle);
    for (GList *word = words; word; word = word->next) {
        const char *complaint = g_hash_table_lookup(idle, word->data);
        if (!any_has(variants, word->data))
            return nn_fail(error, NN_ERROR_USAGE, "%s", complaint);
        cli_message("%s, so only the other variants get %s", complaint, (char *)word->data);
    }
    return true;
}
