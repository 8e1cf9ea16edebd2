#include "nn/text/rewrite.h"

#include <string.h>

static const GRegex *compile_once(nn_rule *rule)
{
    if (g_once_init_enter(&rule->compiled)) {
        GRegex *regex =
            g_regex_new(rule->pattern, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_OPTIMIZE, 0, NULL);
        /* GLib may put off making machine code until the first match, which threads must not race
         * for. */
        g_regex_match(regex, "", 0, NULL);
        g_once_init_leave(&rule->compiled, regex);
    }
    return rule->compiled;
}

static gboolean replace_if_agreed(const GMatchInfo *match, GString *output, void *context)
{
    const nn_rule *rule = context;
    const char *text = g_match_info_get_string(match);
    int start, end;
    g_match_info_fetch_pos(match, 0, &start, &end);
    if (rule->only_if(text, start, end)) {
        g_autofree char *replaced = g_match_info_expand_references(match, rule->replacement, NULL);
        g_string_append(output, replaced);
    } else {
        g_string_append_len(output, text + start, end - start);
    }
    return FALSE; /* go on to the next match */
}

char *nn_rewrite(const char *text, nn_rule *rules)
{
    char *current = g_strdup(text);
    for (nn_rule *rule = rules; rule->pattern; rule++) {
        if (!strpbrk(current, rule->characters))
            continue;
        const GRegex *regex = compile_once(rule);
        g_autofree char *before = current;
        current = rule->only_if
                      ? g_regex_replace_eval(regex, before, -1, 0, 0, replace_if_agreed, rule, NULL)
                      : g_regex_replace(regex, before, -1, 0, rule->replacement, 0, NULL);
    }
    return current;
}
