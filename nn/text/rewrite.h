/* Tokenizers such as Treebank and 13a are lists of regular-expression substitutions that put spaces
 * around tokens. This applies such a list. */
#ifndef NN_TEXT_REWRITE_H
#define NN_TEXT_REWRITE_H

#include <glib.h>
#include <stdbool.h>

/* A pattern matches bytes. Whether a character is a letter, a digit or a space is for `only_if` to
 * say: GRegex has Unicode tables of its own, which differ from those of the rest of GLib. */
typedef struct {
    const char *characters; /* every match holds one of them, so most texts skip most rules */
    const char *pattern;
    const char *replacement; /* \0 is the match, and \1 its first group */
    /* If given, a match from text[start] up to text[end] is replaced only if this agrees. */
    bool (*only_if)(const char *text, int start, int end);
    GRegex *compiled; /* at the rule's first use */
} nn_rule;

/* Applies each rule in turn, from left to right and without overlap, as Python's re.sub does.
 * `rules` ends with {0}. Free the result with g_free. */
char *nn_rewrite(const char *text, nn_rule *rules);

#endif
