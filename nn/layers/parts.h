/* A part is a piece of the network that one file can supply: a cell, a score, an optimizer. The
 * file holds a struct of functions, the part's "kind", and registers it. The part is named after
 * the file, so cells/gru.c is "gru". Flags, help, model files and tests all walk these lists. */
#ifndef NN_LAYERS_PARTS_H
#define NN_LAYERS_PARTS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    NN_CELLS,
    NN_SCORES,
    NN_NORMALIZERS,
    NN_ENCODERS,
    NN_ARCHITECTURES,
    NN_OPTIMIZERS,
    NN_SEARCHES,
    NN_FAMILIES
} nn_family;

enum { NN_MOST_SETTINGS = 8, NN_SETTING_NAME_SIZE = 32, NN_MOST_VALUES = 64 };

/* A number that a part lets its user choose. Every kind has an array of these, named `settings`.
 * Each becomes a flag, and is stored in the model. */
typedef struct {
    const char *name; /* of the flag, without the dashes */
    double value;     /* the default; in the kind that a part is handed, the user's choice */
    double min, max;
    bool whole; /* only whole numbers will do */
    const char *help;
} nn_part_setting;

/* What the battery finds suspicious, and a part may do on purpose. A kind lists those in its field
 * `on_purpose`, joined by |. */
typedef enum {
    NN_DETACHES = 1 << 0,      /* ag_detach holds back some gradient */
    NN_LEAVES_UNUSED = 1 << 1, /* a result, parameter, gate or setting has no effect */
    NN_IGNORES_INPUT =
        1 << 2,            /* such as the query, the keys, the word order or the learning rate */
    NN_GROWS = 1 << 3,     /* a state or a step has no bound */
    NN_OVERFLOWS = 1 << 4, /* large inputs give infinity or NaN */
    NN_STARTS_UNEVEN = 1 << 5, /* it starts saturated, or with a high loss, or learns slowly */
    NN_BREAKS_HABIT = 1 << 6   /* it departs from what its kind usually does, as the message says */
} nn_purpose;

typedef struct nn_part {
    char name[64];
    const void *kind;
    size_t size;                     /* of the kind */
    const nn_part_setting *settings; /* [setting_count], within the kind */
    int setting_count;
    struct nn_part *next; /* of its family, in alphabetical order */
} nn_part;

/* The first of a family. */
const nn_part *nn_parts(nn_family family);

/* The part of that name, or NULL. */
const nn_part *nn_part_find(nn_family family, const char *name);

/* Its kind. Aborts if there is none of that name. */
const void *nn_kind_named(nn_family family, const char *name);

/* Adds a kind to a family, under the name of that source file. */
#define NN_ADD_PART(family, file, kind) \
    nn_part_add(family, file, &(kind), sizeof(kind), (kind).settings)
void nn_part_add(nn_family family, const char *source_file, const void *kind, size_t size,
                 const nn_part_setting settings[NN_MOST_SETTINGS]);

/* The same for this file, before main starts. Once in a file. */
#define NN_REGISTER(family, kind)                                \
    __attribute__((constructor)) static void register_kind(void) \
    {                                                            \
        NN_ADD_PART(family, __FILE__, kind);                     \
    }

/* ---- For the engine ---- */

/* Choices for parts' settings, by name. Start from {0}. */
typedef struct {
    int count;
    struct {
        char name[NN_SETTING_NAME_SIZE];
        double value;
    } item[NN_MOST_VALUES];
} nn_part_values;

/* Returns false if the name is too long or there is no room. */
bool nn_part_values_set(nn_part_values *values, const char *name, double value);

/* The value that was chosen for a setting, or else its default. */
double nn_part_value(const nn_part_values *values, const nn_part_setting *setting);

/* The part's kind with those choices in its settings. It lasts as long as the program. */
const void *nn_part_with(const nn_part *part, const nn_part_values *values);

/* The name of the part that a kind is from, with whatever settings; or "own", if it is from none.
 */
const char *nn_kind_name(nn_family family, const void *kind);

const char *nn_family_noun(nn_family family);   /* "cell" */
const char *nn_family_folder(nn_family family); /* "nn/layers/cells/" */

#endif
