#include "examples/cli/experiment/groups.h"

#include <stdlib.h>

#include "examples/cli/models.h"
#include "nn/base/json.h"
#include "nn/models/quantize.h"

static void free_group(void *data)
{
    cli_group *group = data;
    g_free(group->name);
    g_ptr_array_unref(group->paths);
    g_array_unref(group->seeds);
    json_decref(group->training);
    g_free(group);
}

static cli_group *add_group(GPtrArray *groups, const char *name, bool is_folder)
{
    cli_group group = {g_strdup(name), g_ptr_array_new_with_free_func(g_free),
                       g_array_new(FALSE, FALSE, sizeof(int)), NULL, is_folder};
    g_ptr_array_add(groups, g_memdup2(&group, sizeof group));
    return groups->pdata[groups->len - 1];
}

typedef struct {
    const char *path;
    json_t *training;
    int seed;
} model;

static bool describe(model *m, GError **error)
{
    g_autoptr(nn_translator) translator = nn_translator_load(m->path, error);
    if (!translator)
        return false;
    m->seed = translator->settings.seed;
    m->training = nn_settings_to_json(&translator->settings);
    json_object_del(m->training, "seed");
    json_object_del(m->training, "length-ratio"); /* measured on pairs that the seed may choose */
    json_object_set_new(m->training, "weights",
                        json_string(nn_model_is_quantized(translator->model) ? "int8" : "f32"));
    return true;
}

static bool is_another_seed(const cli_group *group, const model *m)
{
    for (guint i = 0; i < group->seeds->len; i++)
        if (g_array_index(group->seeds, int, i) == m->seed)
            return false;
    return !group->training || json_equal(group->training, m->training);
}

static void join(cli_group *group, const model *m)
{
    g_ptr_array_add(group->paths, g_strdup(m->path));
    g_array_append_val(group->seeds, m->seed);
    json_decref(group->training);
    group->training = m->training;
}

static bool add_file(GPtrArray *groups, const char *path, const char *name, bool alone,
                     GError **error)
{
    model m = {.path = path};
    if (!describe(&m, error))
        return false;
    cli_group *found = NULL;
    for (guint i = 0; i < groups->len && !found && !alone; i++) {
        cli_group *group = groups->pdata[i];
        found = !group->is_folder && is_another_seed(group, &m) ? group : NULL;
    }
    join(found ? found : add_group(groups, name, false), &m);
    return true;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool add_folder(GPtrArray *groups, const char *folder, const char *name, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    if (!listing)
        return false;
    for (const char *file = NULL; (file = g_dir_read_name(listing));)
        if (*file != '.' && g_str_has_suffix(file, ".safetensors") &&
            !g_str_has_suffix(file, ".checkpoint.safetensors"))
            g_ptr_array_add(paths, g_build_filename(folder, file, NULL));
    if (paths->len == 0)
        return nn_fail(error, NN_ERROR_FILE,
                       "%s has no .safetensors file. For an experiment, name the folders inside it",
                       folder);
    g_ptr_array_sort(paths, compare_paths);
    cli_group *group = add_group(groups, name, true);
    for (guint i = 0; i < paths->len; i++) {
        model m = {.path = paths->pdata[i]};
        if (!describe(&m, error))
            return false;
        const bool belongs = is_another_seed(group, &m);
        join(group, &m);
        if (!belongs)
            return nn_fail(error, NN_ERROR_DATA,
                           "a folder is one variant, but %s is not the models before it with "
                           "another seed: name the files instead",
                           m.path);
    }
    return true;
}

static GPtrArray *gather(char *const paths[], int count, bool alone, GError **error)
{
    g_auto(GStrv) names = cli_model_names(paths, count);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(free_group);
    for (int i = 0; i < count; i++)
        if (g_file_test(paths[i], G_FILE_TEST_IS_DIR)
                ? !add_folder(groups, paths[i], names[i], error)
                : !add_file(groups, paths[i], names[i], alone, error))
            return NULL;
    return g_steal_pointer(&groups);
}

/* By the settings in which it differs from any other, as "cell=gru", if those are few. */
static char *name_by_settings(const cli_group *group, const GPtrArray *groups)
{
    g_autoptr(GString) name = g_string_new(NULL);
    const char *key = NULL;
    json_t *value = NULL;
    bool told_apart = true;
    json_object_foreach(group->training, key, value)
    {
        bool differs = false;
        for (guint i = 0; i < groups->len; i++) {
            const cli_group *other = groups->pdata[i];
            differs |= !json_equal(value, json_object_get(other->training, key));
            told_apart &= other == group || !json_equal(other->training, group->training);
        }
        g_autofree char *number = g_strdup_printf("%g", json_number_value(value));
        const char *state = json_is_true(value) ? "on" : "off";
        const char *text = json_is_number(value) ? number : json_string_value(value);
        if (differs)
            g_string_append_printf(name, "%s%s=%s", name->len ? "," : "", key, text ? text : state);
    }
    return told_apart && name->len > 0 && name->len <= 40
               ? g_strdup(name->str)
               : g_strdup_printf("%s and %u more", group->name, group->paths->len - 1);
}

GPtrArray *cli_group_models(char *const paths[], int count, bool *only_seeds, GError **error)
{
    g_autoptr(GPtrArray) groups = gather(paths, count, false, error);
    *only_seeds = groups && groups->len == 1 && count > 1;
    if (*only_seeds)
        return gather(paths, count, true, error);
    for (guint i = 0; groups && i < groups->len; i++) {
        cli_group *group = groups->pdata[i];
        if (group->is_folder || group->paths->len == 1)
            continue;
        char *name = name_by_settings(group, groups);
        g_free(group->name);
        group->name = name;
        g_autoptr(GString) members = g_string_new(NULL);
        for (guint m = 0; m < group->paths->len; m++)
            g_string_append_printf(members, " %s", (char *)group->paths->pdata[m]);
        cli_message("%s stands for models that differ only in their seed:%s", name, members->str);
    }
    return g_steal_pointer(&groups);
}
