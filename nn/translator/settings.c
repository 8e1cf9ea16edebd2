#include "nn/translator/settings.h"

#include <jansson.h>
#include <math.h>

const nn_setting *nn_setting_named(const char *name)
{
    const nn_setting *setting = nn_settings_table;
    while (setting->name && !g_str_equal(setting->name, name))
        setting++;
    return setting->name ? setting : NULL;
}

const nn_part *nn_setting_part(const nn_setting *setting, const nn_settings *settings)
{
    if (setting->type != NN_PART)
        return NULL;
    const char *name = *(const char **)nn_setting_field(setting, settings);
    return name ? nn_part_find(setting->family, name) : NULL;
}

const void *nn_settings_kind(const nn_settings *settings, nn_family family)
{
    for (const nn_setting *setting = nn_settings_table; setting->name; setting++) {
        const nn_part *part = nn_setting_part(setting, settings);
        if (part && setting->family == family)
            return nn_part_with(part, &settings->of_parts);
    }
    return NULL;
}

char *nn_setting_choices(const nn_setting *setting)
{
    GString *choices = g_string_new(setting->choices);
    for (const nn_part *part = nn_parts(setting->family); setting->type == NN_PART && part;
         part = part->next)
        g_string_append_printf(choices, "%s%s", choices->len ? "|" : "", part->name);
    return g_string_free(choices, FALSE);
}

/* ---- Checking ---- */

bool nn_setting_check_name(const nn_setting *setting, const char *name, GError **error)
{
    g_autofree char *choices = nn_setting_choices(setting);
    g_auto(GStrv) names = g_strsplit(choices, "|", -1);
    if (name && g_strv_contains((const char *const *)names, name))
        return true;
    if (name && setting->type == NN_PART)
        return nn_fail(error, NN_ERROR_USAGE,
                       "%s is \"%s\", but this build knows only %s: it was made without %s%s.c",
                       setting->name, name, choices, nn_family_folder(setting->family), name);
    return nn_fail(error, NN_ERROR_USAGE, "%s is \"%s\", but this build knows only %s",
                   setting->name, name ? name : "", choices);
}

static bool check_number(const char *name, double value, double min, double max, bool whole,
                         GError **error)
{
    return (value >= min && value <= max && (!whole || value == floor(value))) ||
           nn_fail(error, NN_ERROR_USAGE, "%s is %g, but must be %sfrom %g to %g", name, value,
                   whole && value != floor(value) ? "a whole number " : "", min, max);
}

static bool check_part(const nn_setting *setting, const nn_settings *settings, GError **error)
{
    const nn_part *part = nn_setting_part(setting, settings);
    for (int i = 0; part && i < part->setting_count; i++) {
        const nn_part_setting *own = &part->settings[i];
        if (nn_setting_named(own->name))
            return nn_fail(error, NN_ERROR_USAGE, "%s%s.c: --%s is taken, so rename that setting",
                           nn_family_folder(setting->family), part->name, own->name);
        if (!check_number(own->name, nn_part_value(&settings->of_parts, own), own->min, own->max,
                          own->whole, error))
            return false;
    }
    return true;
}

static bool check(const nn_settings *settings, bool will_train, GError **error)
{
    bool well = true;
    for (const nn_setting *setting = nn_settings_table; well && setting->name; setting++) {
        const void *field = nn_setting_field(setting, settings);
        if (setting->type == NN_INTEGER || setting->type == NN_REAL)
            well = check_number(setting->name,
                                setting->type == NN_REAL ? *(const double *)field
                                                         : *(const int *)field,
                                setting->min, setting->max, false, error);
        else if (setting->type == NN_NAME ||
                 (setting->type == NN_PART && (will_train || setting->family != NN_OPTIMIZERS)))
            well = nn_setting_check_name(setting, *(const char *const *)field, error) &&
                   check_part(setting, settings, error);
    }
    return well;
}

bool nn_settings_check(const nn_settings *settings, GError **error)
{
    return check(settings, true, error);
}

/* ---- JSON ---- */

static void put_part_settings(json_t *object, const nn_part *part, const nn_part_values *values)
{
    for (int i = 0; part && i < part->setting_count; i++) {
        const nn_part_setting *own = &part->settings[i];
        double value = nn_part_value(values, own);
        json_object_set_new(object, own->name, own->whole ? json_integer(value) : json_real(value));
    }
}

static bool get_part_settings(const json_t *object, const nn_part *part, nn_part_values *values,
                              GError **error)
{
    for (int i = 0; part && i < part->setting_count; i++) {
        const char *name = part->settings[i].name;
        const json_t *value = json_object_get(object, name);
        if (value && !json_is_number(value))
            return nn_fail(error, NN_ERROR_DATA, "%s has the wrong type", name);
        if (value)
            nn_part_values_set(values, name, json_number_value(value));
    }
    return true;
}

json_t *nn_settings_to_json(const nn_settings *settings)
{
    json_t *object = json_object();
    for (const nn_setting *setting = nn_settings_table; setting->name; setting++) {
        const void *field = nn_setting_field(setting, settings);
        json_object_set_new(object, setting->name,
                            setting->type == NN_INTEGER ? json_integer(*(const int *)field)
                            : setting->type == NN_REAL  ? json_real(*(const double *)field)
                            : setting->type == NN_SWITCH
                                ? json_boolean(*(const bool *)field)
                                : json_string(*(const char *const *)field));
        put_part_settings(object, nn_setting_part(setting, settings), &settings->of_parts);
    }
    return object;
}

/* A setting that the object lacks keeps the classic value, so files outlive new settings. */
bool nn_settings_from_json(nn_settings *settings, const json_t *object, GError **error)
{
    *settings = nn_preset("classic");
    settings->text_rules = 1; /* a file that does not say is from version 0.1 */
    for (const nn_setting *setting = nn_settings_table; setting->name; setting++) {
        void *field = nn_setting_field(setting, settings);
        const json_t *value = json_object_get(object, setting->name);
        if (setting->type == NN_INTEGER && json_is_integer(value))
            *(int *)field = CLAMP(json_integer_value(value), G_MININT, G_MAXINT);
        else if (setting->type == NN_REAL && json_is_number(value))
            *(double *)field = json_number_value(value);
        else if (setting->type == NN_SWITCH && json_is_boolean(value))
            *(bool *)field = json_is_true(value);
        else if (setting->type >= NN_NAME && json_is_string(value)) /* kept for good, once each */
            *(const char **)field = g_ref_string_new_intern(json_string_value(value));
        else if (value)
            return nn_fail(error, NN_ERROR_DATA, "%s has the wrong type", setting->name);
        if (!get_part_settings(object, nn_setting_part(setting, settings), &settings->of_parts,
                               error))
            return false;
    }
    return check(settings, false, error);
}
