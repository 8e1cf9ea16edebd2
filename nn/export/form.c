/* value    = Operator(argument, ...) | int(value) | float(value) | bool(value) | word | literal
 * argument = value | inputs | name=literal | name='text' | name=word
 * literal  = 1 | 1.0 | [1, 2] */
#include "nn/export/form.h"

#include <string.h>

#include "autograd/scope.h"

enum { LONGEST_LIST = 8 };

typedef struct {
    nn_onnx_graph *graph;
    const nn_onnx_words *words;
    const char *at;
    const char *problem; /* the first; from then on nothing matches, so reading winds up */
} reader;

static const char *fail(reader *r, const char *problem)
{
    if (!r->problem)
        r->problem = problem;
    r->at = "";
    return "";
}

static void fail_here(reader *r, const char *expected)
{
    fail(r, nn_onnx_text(r->graph, "%s is missing before \"%s\"", expected, r->at));
}

static char peek(reader *r)
{
    r->at += strspn(r->at, " \n");
    return *r->at;
}

static bool accept(reader *r, char mark)
{
    bool found = peek(r) == mark;
    r->at += found;
    return found;
}

static void expect(reader *r, char mark)
{
    if (!accept(r, mark))
        fail_here(r, (char[]){mark, 0});
}

/* "" if no word comes next. */
static const char *read_word(reader *r)
{
    int length = 0;
    if (g_ascii_isalpha(peek(r)))
        while (g_ascii_isalnum(r->at[length]) || r->at[length] == '_')
            length++;
    r->at += length;
    return nn_onnx_text(r->graph, "%.*s", length, r->at - length);
}

typedef struct {
    enum { WHOLE, REAL, LIST } kind;
    double real;
    int count;
    int64_t whole[LONGEST_LIST];
} literal;

static literal read_number(reader *r)
{
    char *whole_end, *real_end;
    literal number = {.whole = {g_ascii_strtoll(r->at, &whole_end, 10)},
                      .real = g_ascii_strtod(r->at, &real_end)};
    number.kind = whole_end == real_end ? WHOLE : REAL;
    if (real_end == r->at)
        fail_here(r, "a value");
    else
        r->at = real_end;
    return number;
}

static literal read_literal(reader *r)
{
    if (!accept(r, '['))
        return read_number(r);
    literal list = {.kind = LIST};
    do {
        literal number = read_number(r);
        if (number.kind != WHOLE)
            fail(r, "a list holds only whole numbers");
        list.whole[list.count++] = number.whole[0];
    } while (list.count < LONGEST_LIST && accept(r, ','));
    expect(r, ']');
    return list;
}

static literal attribute_named(reader *r, const char *word)
{
    const ag_tensor *y = r->words->fixed;
    if (!y) {
        fail(r, nn_onnx_text(r->graph, "`%s` may change with the sizes: make it an input", word));
        return (literal){0};
    }
    const int axis = y->attributes.axis, start = y->attributes.start;
    if (g_str_equal(word, "axis") || g_str_equal(word, "start"))
        return (literal){.whole = {*word == 'a' ? axis : start}};
    if (g_str_equal(word, "constant"))
        return (literal){.kind = REAL, .real = y->attributes.constant};
    if (!g_str_equal(word, "swapped"))
        fail(r, nn_onnx_text(r->graph, "`%s` is no attribute of an op", word));
    literal order = {.kind = LIST, .count = y->shape.rank};
    for (int i = 0; i < order.count; i++)
        order.whole[i] = i == axis ? start : i == start ? axis : i;
    return order;
}

static void read_attribute(reader *r, nn_onnx_node *node, const char *name)
{
    if (accept(r, '\'')) {
        int length = strcspn(r->at, "'");
        nn_onnx_set_text(r->graph, node, name, nn_onnx_text(r->graph, "%.*s", length, r->at));
        r->at += length;
        expect(r, '\'');
        return;
    }
    const char *word = read_word(r);
    literal value = *word ? attribute_named(r, word) : read_literal(r);
    if (value.kind == WHOLE)
        nn_onnx_set_int(r->graph, node, name, value.whole[0]);
    else if (value.kind == REAL)
        nn_onnx_set_float(r->graph, node, name, value.real);
    else
        nn_onnx_set_ints(r->graph, node, name, value.count, value.whole);
}

static const char *read_value(reader *r, const char *word);

static const char *read_call(reader *r, const char *name)
{
    nn_onnx_element cast = g_str_equal(name, "int")     ? NN_ONNX_INT
                           : g_str_equal(name, "float") ? NN_ONNX_FLOAT
                           : g_str_equal(name, "bool")  ? NN_ONNX_BOOL
                                                        : 0;
    if (!cast && !g_ascii_isupper(*name))
        return fail(r, nn_onnx_text(r->graph, "`%s` is no operator: ONNX's are capitalized", name));
    nn_onnx_node *node = nn_onnx_node_new(r->graph, cast ? "Cast" : name);
    if (cast)
        nn_onnx_set_int(r->graph, node, "to", cast);
    do {
        const char *word = read_word(r);
        if (*word && accept(r, '='))
            read_attribute(r, node, word);
        else if (g_str_equal(word, "inputs"))
            for (const char *const *input = r->words->inputs; *input; input++)
                nn_onnx_add_input(r->graph, node, *input);
        else
            nn_onnx_add_input(r->graph, node, read_value(r, word));
    } while (accept(r, ','));
    expect(r, ')');
    return nn_onnx_add_output(r->graph, node);
}

/* The value that begins with `word`, which has been read. */
static const char *read_value(reader *r, const char *word)
{
    if (!*word) {
        literal value = read_literal(r);
        return value.kind == WHOLE  ? nn_onnx_int(r->graph, value.whole[0])
               : value.kind == REAL ? nn_onnx_float(r->graph, value.real)
                                    : nn_onnx_ints(r->graph, value.count, value.whole);
    }
    if (accept(r, '('))
        return read_call(r, word);
    for (int i = 0; !word[1] && r->words->inputs[i]; i++)
        if (*word == 'a' + i)
            return r->words->inputs[i];
    const char *value = r->words->value ? r->words->value(r->words, word) : NULL;
    return value ? value : fail(r, nn_onnx_text(r->graph, "`%s` stands for nothing", word));
}

const char *nn_onnx_apply(nn_onnx_graph *graph, const char *form, const nn_onnx_words *words,
                          GError **error)
{
    reader r = {graph, words, form, NULL};
    const char *value = read_value(&r, read_word(&r));
    if (peek(&r))
        fail_here(&r, "the end");
    if (!r.problem)
        return value;
    nn_fail(error, NN_ERROR_DATA, "in the ONNX form \"%s\", %s", form, r.problem);
    return NULL;
}

const char *nn_onnx_apply_own(nn_onnx_graph *graph, const char *form, const char *const inputs[])
{
    GError *error = NULL;
    const char *value = nn_onnx_apply(graph, form, &(nn_onnx_words){.inputs = inputs}, &error);
    if (error)
        ag_fail("%s", error->message);
    return value;
}
