#include "nn/layers/parts.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "autograd/autograd.h"

static struct {
    const char *noun, *folder;
    nn_part *first;
} families[NN_FAMILIES] = {
    [NN_CELLS] = {.noun = "cell", .folder = "nn/layers/cells/"},
    [NN_SCORES] = {.noun = "attention score", .folder = "nn/layers/scores/"},
    [NN_NORMALIZERS] = {.noun = "normalizer", .folder = "nn/layers/normalizers/"},
    [NN_ENCODERS] = {.noun = "encoder", .folder = "nn/models/encoders/"},
    [NN_ARCHITECTURES] = {.noun = "architecture", .folder = "nn/models/architectures/"},
    [NN_OPTIMIZERS] = {.noun = "optimizer", .folder = "nn/optim/optimizers/"},
    [NN_SEARCHES] = {.noun = "search", .folder = "nn/models/searches/"}};

const char *nn_family_noun(nn_family family)
{
    return families[family].noun;
}

const char *nn_family_folder(nn_family family)
{
    return families[family].folder;
}

const nn_part *nn_parts(nn_family family)
{
    return families[family].first;
}

const nn_part *nn_part_find(nn_family family, const char *name)
{
    const nn_part *part = nn_parts(family);
    while (part && strcmp(part->name, name) != 0)
        part = part->next;
    return part;
}

const void *nn_kind_named(nn_family family, const char *name)
{
    const nn_part *part = nn_part_find(family, name);
    if (!part)
        ag_fail("there is no %s named %s in %s", nn_family_noun(family), name,
                nn_family_folder(family));
    return part->kind;
}

/* ---- Registering ---- */

/* One flag must not turn two knobs. Parts of one family may share a name: only one is in use. */
static void require_own_name(nn_family family, const char *file, const char *name)
{
    for (nn_family other = 0; other < NN_FAMILIES; other++)
        for (const nn_part *part = nn_parts(other); part && other != family; part = part->next)
            for (int i = 0; i < part->setting_count; i++)
                if (strcmp(part->settings[i].name, name) == 0)
                    ag_fail("%s: %s%s.c also has a setting named %s, so rename one of them", file,
                            nn_family_folder(other), part->name, name);
}

static void require_sound(const char *file, const nn_part_setting *setting)
{
    const char *name = setting->name;
    if (name[0] < 'a' || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-")] ||
        strlen(name) >= NN_SETTING_NAME_SIZE)
        ag_fail("%s: the setting \"%s\" is a flag, so name it with up to %d small letters, digits "
                "and hyphens",
                file, name, NN_SETTING_NAME_SIZE - 1);
    if (!(setting->value >= setting->min && setting->value <= setting->max) ||
        (setting->whole && setting->value != floor(setting->value)))
        ag_fail(
            "%s: the setting %s has the value %g, which is not a%s number from its min of %g to "
            "its max of %g",
            file, name, setting->value, setting->whole ? " whole" : "", setting->min, setting->max);
}

void nn_part_add(nn_family family, const char *source_file, const void *kind, size_t size,
                 const nn_part_setting settings[NN_MOST_SETTINGS])
{
    const char *slash = strrchr(source_file, '/'), *name = slash ? slash + 1 : source_file;
    nn_part *part = ag_allocate(sizeof *part);
    *part = (nn_part){.kind = kind, .size = size, .settings = settings};
    snprintf(part->name, sizeof part->name, "%.*s", (int)(strlen(name) - strlen(".c")), name);
    if (nn_part_find(family, part->name) || strcmp(part->name, "none") == 0)
        ag_fail("%s: the name %s is taken, so rename the file", source_file, part->name);
    for (int i = 0; i < NN_MOST_SETTINGS; i++)
        if (settings[i].name) {
            if (part->setting_count++ != i)
                ag_fail("%s: the settings must be numbered from 0, without gaps", source_file);
            require_sound(source_file, &settings[i]);
            require_own_name(family, source_file, settings[i].name);
        }

    nn_part **link = &families[family].first;
    while (*link && strcmp((*link)->name, part->name) < 0)
        link = &(*link)->next;
    part->next = *link;
    *link = part;
}

/* ---- Settings ---- */

static int place_of(const nn_part_values *values, const char *name)
{
    int place = 0;
    while (place < values->count && strcmp(values->item[place].name, name) != 0)
        place++;
    return place;
}

bool nn_part_values_set(nn_part_values *values, const char *name, double value)
{
    int place = place_of(values, name);
    if (place == NN_MOST_VALUES || strlen(name) >= NN_SETTING_NAME_SIZE)
        return false;
    values->count += place == values->count;
    snprintf(values->item[place].name, NN_SETTING_NAME_SIZE, "%s", name);
    values->item[place].value = value;
    return true;
}

double nn_part_value(const nn_part_values *values, const nn_part_setting *setting)
{
    int place = place_of(values, setting->name);
    return place < values->count ? values->item[place].value : setting->value;
}

/* A copy of a kind, with other values. */
typedef struct variant {
    const nn_part *part;
    char *kind;
    struct variant *next;
} variant;

static variant *variants; /* each is made once, so nobody has to own and free them */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static nn_part_setting *settings_in(const variant *copy)
{
    return (void *)(copy->kind + ((char *)copy->part->settings - (char *)copy->part->kind));
}

static bool holds(const variant *copy, const nn_part *part, const nn_part_values *values)
{
    bool same = copy->part == part;
    for (int i = 0; same && i < part->setting_count; i++)
        same = settings_in(copy)[i].value == nn_part_value(values, &part->settings[i]);
    return same;
}

const void *nn_part_with(const nn_part *part, const nn_part_values *values)
{
    if (holds(&(variant){.part = part, .kind = (char *)part->kind}, part, values))
        return part->kind;
    pthread_mutex_lock(&lock);
    variant *copy = variants;
    while (copy && !holds(copy, part, values))
        copy = copy->next;
    if (!copy) {
        copy = ag_allocate(sizeof *copy);
        *copy = (variant){part, memcpy(ag_allocate(part->size), part->kind, part->size), variants};
        for (int i = 0; i < part->setting_count; i++)
            settings_in(copy)[i].value = nn_part_value(values, &part->settings[i]);
        variants = copy;
    }
    pthread_mutex_unlock(&lock);
    return copy->kind;
}

const char *nn_kind_name(nn_family family, const void *kind)
{
    const nn_part *part = nn_parts(family);
    while (part && part->kind != kind)
        part = part->next;
    pthread_mutex_lock(&lock);
    for (const variant *copy = variants; copy && !part; copy = copy->next)
        part = copy->kind == kind ? copy->part : NULL;
    pthread_mutex_unlock(&lock);
    return part ? part->name : "own";
}
