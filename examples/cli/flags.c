#include "examples/cli/flags.h"

#include "nn/base/json.h"
#include "nn/translator/architecture.h"
#include "nn/translator/translate.h"

/* An option's texts must last as long as the command. */
static const char *lasting(char *text)
{
    const char *kept = g_intern_string(text);
    g_free(text);
    return kept;
}

/* ---- What parts declare ---- */

static const nn_part_setting *setting_named(const nn_part *part, const char *name)
{
    for (int i = 0; part && i < part->setting_count; i++)
        if (g_str_equal(part->settings[i].name, name))
            return &part->settings[i];
    return NULL;
}

/* Parts of one family that have a setting of the same name share its flag. */
static void add_part_options(GArray *options, nn_family family, const char *family_flag)
{
    const guint first = options->len;
    const nn_settings quick = nn_preset("quick");
    for (const nn_part *part = nn_parts(family); part; part = part->next)
        for (const nn_part_setting *own = part->settings;
             own < part->settings + part->setting_count; own++) {
            guint place = first;
            while (place < options->len &&
                   !g_str_equal(g_array_index(options, cli_option, place).name, own->name))
                place++;
            if (place == options->len)
                g_array_append_val(options,
                                   ((cli_option){own->name, own->whole ? "N" : "X",
                                                 .help = own->help ? own->help : "A setting"}));
            cli_option *option = &g_array_index(options, cli_option, place);
            option->help =
                lasting(g_strdup_printf("%s (with --%s %s: %g)", option->help, family_flag,
                                        part->name, nn_part_value(&quick.of_parts, own)));
        }
}

static bool read_part_options(const cli_call *call, nn_family family, const char *family_flag,
                              const nn_part *chosen, nn_part_values *values, GError **error)
{
    for (const nn_part *part = nn_parts(family); part; part = part->next)
        for (int i = 0; i < part->setting_count; i++) {
            const char *name = part->settings[i].name, *text = cli_typed_value(call, name);
            const nn_part_setting *own = setting_named(chosen, name);
            if (!text)
                continue;
            if (!own)
                return nn_fail(error, NN_ERROR_USAGE, "--%s has no effect without --%s %s", name,
                               family_flag, part->name);
            int whole = 0;
            double real = 0;
            cli_option option = {name, .integer = own->whole ? &whole : NULL, .real = &real,
                                 .min = own->min,
                                 .max = own->whole ? MIN(own->max, G_MAXINT) : own->max};
            if (!cli_store_number(&option, text, error))
                return false;
            nn_part_values_set(values, name, own->whole ? whole : real);
        }
    return true;
}

/* ---- Training ---- */

static const char *help_with_default(const nn_setting *setting, const json_t *defaults)
{
    const json_t *value = json_object_get(defaults, setting->name);
    g_autofree char *number = g_strdup_printf("%g", json_number_value(value));
    const char *state = json_is_true(value) ? "on" : "off";
    const char *shown = json_is_number(value) ? number : json_string_value(value);
    return lasting(g_strdup_printf("%s (quick: %s)", setting->help, shown ? shown : state));
}

void cli_add_setting_options(GArray *options, nn_settings *settings)
{
    g_autoptr(json_t) defaults = nn_settings_to_json(settings);
    for (const nn_setting *setting = nn_settings_table; setting->name; setting++) {
        void *field = nn_setting_field(setting, settings);
        cli_option option = {setting->name,
                             NULL,
                             help_with_default(setting, defaults),
                             .min = setting->min,
                             .max = setting->max,
                             .heading = setting->heading};
        if (setting->type == NN_INTEGER) {
            option.value = "N";
            option.integer = field;
        } else if (setting->type == NN_REAL) {
            option.value = "X";
            option.real = field;
        } else if (setting->type == NN_SWITCH) {
            option.flag = field;
            option.negatable = true;
        } else {
            option.value = lasting(nn_setting_choices(setting));
            option.text = field;
        }
        g_array_append_val(options, option);
        if (setting->type == NN_PART)
            add_part_options(options, setting->family, setting->name);
    }
}

bool cli_complete_settings(const cli_call *call, nn_settings *settings, GError **error)
{
    if (!nn_settings_check(settings, error))
        return false;
    for (const nn_setting *setting = nn_settings_table; setting->name; setting++) {
        const nn_part *part = nn_setting_part(setting, settings);
        bool given = cli_given(call, setting->name);
        for (int i = 0; part && i < part->setting_count; i++)
            given |= cli_given(call, part->settings[i].name);
        if ((given && !nn_architecture_check_used(settings, setting->name, error)) ||
            (setting->type == NN_PART && !read_part_options(call, setting->family, setting->name,
                                                            part, &settings->of_parts, error)))
            return false;
    }
    return true;
}

/* ---- The search ---- */

nn_search_settings cli_search = {
    .beam = NN_DEFAULT_BEAM, .length_penalty = NN_DEFAULT_LENGTH_PENALTY, .seed = 1};

static const nn_setting SEARCH = {.name = "search", .type = NN_PART, .family = NN_SEARCHES};
static const char *search_name = "beam";

void cli_add_search_options(GArray *options)
{
    const cli_option common[] = {
        {"search", lasting(nn_setting_choices(&SEARCH)),
         "How the next word is chosen (default beam)", .text = &search_name,
         .heading = "Search options"},
        {"beam", "N", "The beam's width (default 5; 1 is greedy)", .integer = &cli_search.beam,
         .min = 1, .max = NN_MAX_BEAM},
        {"length-penalty", "X", "Rank by log probability / length^X (default 1)",
         .real = &cli_search.length_penalty, .min = 0, .max = 10},
        {"coverage-penalty", "X",
         "The weight of a penalty for source words left unattended (default 0)",
         .real = &cli_search.coverage_penalty, .min = 0, .max = 10},
        {"max-length", "N", "The most tokens to write (default by the model's --length-ratio)",
         .integer = &cli_search.max_length, .min = 1, .max = 4 * NN_MAX_SENTENCE_TOKENS},
        {"seed", "N", "Of a search that draws random numbers (default 1)",
         .integer = &cli_search.seed, .min = 0, .max = G_MAXINT}};
    g_array_append_vals(options, common, G_N_ELEMENTS(common));
    add_part_options(options, NN_SEARCHES, SEARCH.name);
}

bool cli_complete_search(const cli_call *call, GError **error)
{
    const nn_part *part = nn_part_find(NN_SEARCHES, search_name);
    nn_part_values values = {0};
    if (!nn_setting_check_name(&SEARCH, search_name, error) ||
        !read_part_options(call, NN_SEARCHES, SEARCH.name, part, &values, error))
        return false;
    cli_search.kind = nn_part_with(part, &values);
    if (cli_search.kind->random && !cli_given(call, "beam"))
        cli_search.beam = 1; /* one sample, and not the best of several */
    return true;
}
