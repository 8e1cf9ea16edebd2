#include "nn/train/record.h"

#include <string.h>

#define CHECKSUM "_checksum"

void nn_record_input(json_t *record, const char *key, const char *const paths[],
                     const char *checksum)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (; *paths; paths++) {
        g_autofree char *name = g_filename_display_basename(*paths);
        g_string_append_printf(names, "%s%s", names->len ? " and " : "", name);
    }
    g_autofree char *checksum_key = g_strconcat(key, CHECKSUM, NULL);
    json_object_set_new(record, key, json_string(names->str));
    json_object_set_new(record, checksum_key, json_string(checksum));
}

void nn_record_corpus(json_t *record, const char *key, const char *const paths[],
                      const nn_corpus *corpus)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (const nn_pair *pair = corpus->pairs; pair < corpus->pairs + corpus->count; pair++) {
        const char *parts[] = {pair->source, "\t", pair->target, "\n"};
        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
            g_checksum_update(checksum, (const guchar *)parts[i], -1);
    }
    nn_record_input(record, key, paths, g_checksum_get_string(checksum));
}

static const char *text_at(const json_t *record, const char *key)
{
    const char *text = json_string_value(json_object_get(record, key));
    return text ? text : "not given";
}

char *nn_record_differences(json_t *then, json_t *now)
{
    g_autoptr(json_t) both = json_object();
    json_object_update(both, then);
    json_object_update(both, now);
    GString *text = g_string_new(NULL);
    for (void *at = json_object_iter(both); at; at = json_object_iter_next(both, at)) {
        const char *key = json_object_iter_key(at);
        bool input = g_str_has_suffix(key, CHECKSUM);
        if (!(input || g_str_equal(key, "freeze")) ||
            g_str_equal(text_at(then, key), text_at(now, key)))
            continue;
        g_autofree char *name = g_strndup(key, strlen(key) - input * strlen(CHECKSUM));
        const char *was = text_at(then, name), *is = text_at(now, name);
        g_string_append_printf(text, "%s%s%s was %s and is now %s", text->len ? "; " : "",
                               g_str_equal(name, "corpus") ? "the " : "--",
                               g_strdelimit(name, "_", '-'), was,
                               g_str_equal(was, is) ? "changed" : is);
    }
    return g_string_free(text, text->len == 0);
}
