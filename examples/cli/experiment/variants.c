#include "examples/cli/experiment/variants.h"

#include <string.h>

#include "examples/cli/flags.h"

/* The options that may vary. Those of the search come last. */
static GArray *variable;
static guint first_of_search;

static const cli_option *find_option(const cli_option *options, guint count, const char *name)
{
    for (guint i = 0; i < count && options[i].name; i++)
        if (g_str_equal(options[i].name, name))
            return &options[i];
    return NULL;
}

static const cli_option *variable_option(const char *name)
{
    return find_option((cli_option *)variable->data, variable->len, name);
}

void cli_add_variable_options(GArray *options, const cli_option own[])
{
    variable = g_array_new(FALSE, FALSE, sizeof(cli_option));
    for (const cli_option *option = cli_train_command.options; option->name; option++)
        if (!find_option(own, G_MAXUINT, option->name) && !g_str_equal(option->name, "dry-run"))
            g_array_append_val(variable, *option);
    g_array_index(variable, cli_option, 0).heading = "Options for each training";
    cli_train_command.more_options(variable);

    first_of_search = variable->len;
    g_autoptr(GArray) search = g_array_new(FALSE, FALSE, sizeof(cli_option));
    cli_add_search_options(search);
    for (guint i = 0; i < search->len; i++)
        if (!variable_option(g_array_index(search, cli_option, i).name)) /* --seed is training's */
            g_array_append_val(variable, g_array_index(search, cli_option, i));
    g_array_append_vals(options, variable->data, variable->len);
}

static cli_flag flag_of(const cli_option *option, const char *word, const char *label)
{
    word = g_intern_string(word);
    return (cli_flag){option->name, strchr(word, '=') ? strchr(word, '=') + 1 : NULL, word,
                      g_intern_string(label),
                      option >= &g_array_index(variable, cli_option, first_of_search)};
}

static void free_variant(void *data)
{
    cli_variant *variant = data;
    g_array_unref(variant->flags);
    g_free(variant->name);
    g_free(variant->folder);
    json_decref(variant->training);
    g_free(variant);
}

/* Adds a variant that starts with those flags, and returns its own. */
static GArray *add_variant(GPtrArray *variants, GArray *flags)
{
    cli_variant variant = {.flags = g_array_copy(flags)};
    g_ptr_array_add(variants, g_memdup2(&variant, sizeof variant));
    return variant.flags;
}

static GArray *flags_for_all(const cli_call *call)
{
    GArray *flags = g_array_new(FALSE, FALSE, sizeof(cli_flag));
    for (guint i = 0; i < variable->len; i++) {
        const cli_option *option = &g_array_index(variable, cli_option, i);
        g_auto(GStrv) words = cli_typed_words(call, option->name);
        for (char **word = words; *word; word++)
            g_array_append_vals(flags, (cli_flag[]){flag_of(option, *word, NULL)}, 1);
    }
    return flags;
}

/* Splits "NAME=VALUE", and finds the option. `value` is NULL if there is none. */
static const cli_option *read_name(const char *text, const char **value, GError **error)
{
    text += strspn(text, "-");
    g_autofree char *name = g_strndup(text, strcspn(text, "="));
    *value = strchr(text, '=') ? strchr(text, '=') + 1 : NULL;
    const cli_option *option = variable_option(name);
    if (!option)
        nn_fail(error, NN_ERROR_USAGE,
                "cannot vary \"%s\": it is no flag of training or of the search. Write as in "
                "--vary cell=lstm,gru or --vary tie=on,off",
                name);
    else if (!*value && !option->flag)
        nn_fail(error, NN_ERROR_USAGE, "%s needs a value, as in %s=...", name, name);
    return option && (*value || option->flag) ? option : NULL;
}

/* Gives that option that value, in place of any that all variants were given. */
static bool choose(GArray *flags, const cli_option *option, const char *value, GError **error)
{
    for (guint i = flags->len; i-- > 0;) {
        const cli_flag *flag = &g_array_index(flags, cli_flag, i);
        if (flag->name == option->name && flag->label)
            return nn_fail(error, NN_ERROR_USAGE, "%s is varied twice", option->name);
        if (flag->name == option->name)
            g_array_remove_index(flags, i);
    }
    const bool on = g_strv_contains((const char *[]){"on", "true", "yes", "1", NULL}, value);
    const bool off = g_strv_contains((const char *[]){"off", "false", "no", "0", NULL}, value);
    if (option->flag && !option->negatable)
        return nn_fail(error, NN_ERROR_USAGE, "--%s does not change a model, so it cannot vary",
                       option->name);
    if (option->flag && !on && !off)
        return nn_fail(error, NN_ERROR_USAGE, "%s is on or off, not \"%s\"", option->name, value);
    g_autofree char *label =
        g_strconcat(option->name, "=", option->flag ? (on ? "on" : "off") : value, NULL);
    g_autofree char *word = option->flag ? g_strconcat(on ? "--" : "--no-", option->name, NULL)
                                         : g_strconcat("--", label, NULL);
    g_array_append_vals(flags, (cli_flag[]){flag_of(option, word, label)}, 1);
    return true;
}

/* One --change: "NAME=VALUE NAME=VALUE ...". */
static bool change(GArray *flags, const char *text, GError **error)
{
    g_auto(GStrv) items = g_strsplit_set(text, " ,", -1);
    for (char **item = items; *item; item++) {
        const char *value = NULL;
        if (!**item)
            continue;
        const cli_option *option = read_name(*item, &value, error);
        if (!option || !choose(flags, option, value ? value : "on", error))
            return false;
    }
    return true;
}

/* One --vary: each variant so far, with each of the values. */
static GPtrArray *vary(const cli_call *call, GPtrArray *variants, const char *text, GError **error)
{
    const char *list = NULL;
    const cli_option *option = read_name(text, &list, error);
    if (!option)
        return NULL;
    g_auto(GStrv) values = g_strsplit(list ? list : "off,on", ",", -1);
    const guint count = g_strv_length(values);
    const char *mistake = count < 2 ? "needs two values or more, with commas between" : NULL;
    for (guint i = 0; i < count; i++)
        g_strstrip(values[i]);
    for (guint i = 0; i < count; i++)
        if (g_strv_contains((const char *const *)values + i + 1, values[i]))
            mistake = "has a value twice";
    g_auto(GStrv) for_all = cli_typed_words(call, option->name);
    if (for_all[0])
        mistake = "is also given as a flag for all variants: leave one out";
    if (variants->len * count > CLI_MOST_VARIANTS)
        mistake = "goes past the limit of 64 variants";
    if (mistake) {
        nn_fail(error, NN_ERROR_USAGE, "--vary %s %s", option->name, mistake);
        return NULL;
    }
    g_autoptr(GPtrArray) more = g_ptr_array_new_with_free_func(free_variant);
    for (guint i = 0; i < variants->len * count; i++) {
        const cli_variant *from = variants->pdata[i / count];
        if (!choose(add_variant(more, from->flags), option, values[i % count], error))
            return NULL;
    }
    return g_steal_pointer(&more);
}

GPtrArray *cli_variants_new(const cli_call *call, const char *const varied[],
                            const char *const changes[], GError **error)
{
    g_autoptr(GArray) for_all = flags_for_all(call);
    g_autoptr(GPtrArray) variants = g_ptr_array_new_with_free_func(free_variant);
    add_variant(variants, for_all);
    for (; changes && *changes; changes++)
        if (!change(add_variant(variants, for_all), *changes, error))
            return NULL;
    if (variants->len > CLI_MOST_VARIANTS) {
        nn_fail(error, NN_ERROR_USAGE, "--change goes past the limit of 64 variants");
        return NULL;
    }
    for (; variants && varied && *varied; varied++) {
        g_autoptr(GPtrArray) before = variants;
        variants = vary(call, before, *varied, error);
    }
    return g_steal_pointer(&variants);
}
