/* GOption collects each flag's values as raw bytes, which works in any locale. They are checked
 * and converted here. */
#include "examples/cli/options.h"

#include <math.h>
#include <stdio.h>

/* What the user typed for one flag. An array of them ends with one that has no name. */
struct cli_typed {
    cli_option option;
    gboolean present, negated; /* for a flag without a value: --NAME and --no-NAME */
    char **values;
    char *value_name, *negation;
};

static bool is_given(const struct cli_typed *typed)
{
    return typed->present || typed->values;
}

static const struct cli_typed *find(const cli_call *call, const char *name)
{
    const struct cli_typed *typed = call->typed;
    while (typed->option.name && !g_str_equal(typed->option.name, name))
        typed++;
    g_assert(typed->option.name);
    return typed;
}

bool cli_given(const cli_call *call, const char *name)
{
    return is_given(find(call, name));
}

const char *cli_typed_value(const cli_call *call, const char *name)
{
    char **values = find(call, name)->values;
    return values ? values[g_strv_length(values) - 1] : NULL;
}

char **cli_typed_words(const cli_call *call, const char *name)
{
    const struct cli_typed *typed = find(call, name);
    char **words = g_new0(char *, (typed->values ? g_strv_length(typed->values) : 1) + 1);
    for (int i = 0; typed->values && typed->values[i]; i++)
        words[i] = g_strconcat("--", name, "=", typed->values[i], NULL);
    if (!typed->values && (typed->present || typed->negated))
        words[0] = g_strconcat("--", typed->negated ? typed->negation : name, NULL);
    return words;
}

bool cli_store_number(const cli_option *option, const char *text, GError **error)
{
    if (option->integer) {
        gint64 number = 0;
        if (!g_ascii_string_to_signed(text, 10, option->min, option->max, &number, NULL))
            return nn_fail(error, NN_ERROR_USAGE,
                           "--%s takes a whole number from %.0f to %.0f, not \"%s\"", option->name,
                           option->min, option->max, text);
        *option->integer = number;
        return true;
    }
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    if (end == text || *end || !isfinite(number) || number < option->min || number > option->max)
        return nn_fail(error, NN_ERROR_USAGE, "--%s takes a number from %g to %g, not \"%s\"",
                       option->name, option->min, option->max, text);
    *option->real = number;
    return true;
}

static bool store_choice(const struct cli_typed *typed, const char *text, GError **error)
{
    for (int i = 0; typed->option.choices[i]; i++) {
        if (g_str_equal(text, typed->option.choices[i])) {
            *typed->option.choice = i;
            return true;
        }
    }
    return nn_fail(error, NN_ERROR_USAGE, "--%s takes %s, not \"%s\"", typed->option.name,
                   typed->value_name, text);
}

/* Of a repeated flag the last value holds, but each must make sense. */
static bool store(const struct cli_typed *typed, GError **error)
{
    const cli_option *option = &typed->option;
    if (option->required && !is_given(typed))
        return nn_fail(error, NN_ERROR_USAGE, "--%s %s is missing", option->name,
                       typed->value_name);
    if (typed->present || typed->negated)
        *option->flag = !typed->negated;
    for (char **value = typed->values; value && *value; value++) {
        if (!**value)
            return nn_fail(error, NN_ERROR_USAGE, "--%s has an empty value", option->name);
        if (option->text)
            *option->text = *value;
        else if (option->texts)
            *option->texts = (const char *const *)typed->values;
        else if (option->choice ? !store_choice(typed, *value, error)
                                : (option->integer || option->real) &&
                                      !cli_store_number(option, *value, error))
            return false;
    }
    return true;
}

bool cli_store_options(const cli_call *call, GError **error)
{
    for (const struct cli_typed *typed = call->typed; typed->option.name; typed++)
        if (!store(typed, error))
            return false;
    return true;
}

static void clear_typed(void *data)
{
    struct cli_typed *typed = data;
    g_strfreev(typed->values);
    g_free(typed->value_name);
    g_free(typed->negation);
}

static void add_option(GArray *options, cli_option option)
{
    struct cli_typed typed = {.option = option};
    typed.value_name =
        option.choices ? g_strjoinv("|", (char **)option.choices) : g_strdup(option.value);
    typed.negation = option.negatable ? g_strconcat("no-", option.name, NULL) : NULL;
    g_array_append_val(options, typed);
}

/* The subcommand's own flags, the shared ones, and then those under further headings. */
static GArray *list_options(cli_call *call, bool *help)
{
    GArray *options = g_array_new(TRUE, TRUE, sizeof(struct cli_typed));
    g_array_set_clear_func(options, clear_typed);
    for (const cli_option *option = call->command->options; option && option->name; option++)
        add_option(options, *option);
    if (call->command->takes_encoding)
        add_option(options, (cli_option){"encoding", "NAME",
                                         "The input's encoding, such as GB18030 (default UTF-8)",
                                         .text = &call->encoding});
    if (call->command->takes_json)
        add_option(options, (cli_option){"json", NULL, "Print JSON", .flag = &call->json});
    add_option(options, (cli_option){"help", NULL, "Show this help", .flag = help});
    g_autoptr(GArray) more = g_array_new(FALSE, FALSE, sizeof(cli_option));
    if (call->command->more_options)
        call->command->more_options(more);
    for (guint i = 0; i < more->len; i++)
        add_option(options, g_array_index(more, cli_option, i));
    return options;
}

/* Only a part's own setting can bring a name twice. */
static bool check_names_differ(const cli_call *call, GError **error)
{
    for (const struct cli_typed *typed = call->typed; typed->option.name; typed++)
        if (find(call, typed->option.name) != typed)
            return nn_fail(error, NN_ERROR_DATA,
                           "a part declares a setting named %s, but --%s is taken: rename it",
                           typed->option.name, typed->option.name);
    return true;
}

static void print_help(const cli_call *call)
{
    const cli_command *command = call->command;
    g_autofree char *summary = g_strjoin("\n\n", command->summary, command->details, NULL);
    printf("Usage:\n  %s [OPTION...] %s\n\n%s\n\nOptions:\n", g_get_prgname(), command->arguments,
           summary);
    for (const struct cli_typed *typed = call->typed; typed->option.name; typed++) {
        const cli_option *option = &typed->option;
        if (option->heading)
            printf("\n%s:\n", option->heading);
        g_autofree char *flag = typed->negation
                                    ? g_strdup_printf("--%s, --%s", option->name, typed->negation)
                                    : g_strjoin(" ", option->name, typed->value_name, NULL);
        printf("  %s%-*s  %s\n", typed->negation ? "" : "--", typed->negation ? 36 : 34, flag,
               option->help);
    }
    printf("\nExample:\n  %s\n", command->example);
}

static GOptionContext *new_context(const cli_call *call)
{
    GOptionContext *context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    for (struct cli_typed *typed = call->typed; typed->option.name; typed++) {
        bool is_flag = typed->option.flag != NULL;
        GOptionEntry entries[3] = {
            {.long_name = typed->option.name,
             .short_name = g_str_equal(typed->option.name, "help") ? 'h' : 0,
             .arg = is_flag ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
             .arg_data = is_flag ? (void *)&typed->present : (void *)&typed->values},
            {.long_name = typed->negation, .arg = G_OPTION_ARG_NONE, .arg_data = &typed->negated}};
        g_option_context_add_main_entries(context, entries, NULL);
    }
    GOptionEntry rest[2] = {{.long_name = G_OPTION_REMAINING,
                             .arg = G_OPTION_ARG_FILENAME_ARRAY,
                             .arg_data = (void *)&call->arguments}};
    g_option_context_add_main_entries(context, rest, NULL);
    return context;
}

static bool check_argument_count(const cli_call *call, GError **error)
{
    const cli_command *command = call->command;
    if (call->count < command->min_arguments)
        return nn_fail(error, NN_ERROR_USAGE, "too few arguments; it takes %s", command->arguments);
    if (call->count > command->max_arguments)
        return nn_fail(error, NN_ERROR_USAGE, "unexpected argument \"%s\"; it takes %s",
                       call->arguments[command->max_arguments], command->arguments);
    return true;
}

bool cli_parse_and_run(const cli_command *command, char **line, GError **error)
{
    bool help = false;
    cli_call call = {.command = command};
    g_autoptr(GArray) options = list_options(&call, &help);
    call.typed = &g_array_index(options, struct cli_typed, 0);
    if (!check_names_differ(&call, error))
        return false;
    g_autoptr(GOptionContext) context = new_context(&call);
    g_auto(GStrv) words = g_strdupv(line);
    g_autoptr(GError) failure = NULL;
    if (!g_option_context_parse_strv(context, &words, &failure))
        return nn_fail(error, NN_ERROR_USAGE, "%s", failure->message);
    g_auto(GStrv) arguments = call.arguments;
    char *none[] = {NULL};
    call.arguments = arguments ? arguments : none;
    call.count = g_strv_length(call.arguments);
    if (cli_given(&call, "help")) {
        print_help(&call);
        return true;
    }
    return check_argument_count(&call, error) && cli_store_options(&call, error) &&
           command->run(&call, error);
}
