#include "examples/cli/experiment/report.h"

#include <stdio.h>

int cli_metric = NN_METRICS;

static double number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static char *printable(const json_t *object, const char *key)
{
    return cli_printable(json_string_value(key ? json_object_get(object, key) : object));
}

/* On the screen, where a Chinese character takes two columns. */
static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += 1 + g_unichar_iswide(g_utf8_get_char(text));
    return width;
}

static void print_row(const json_t *variant, int name_width, nn_metric chosen)
{
    g_autofree char *name = printable(variant, "name");
    printf("%s%*s  %5.0f  %7.1f  %5.1f to %5.1f", name, name_width - width_of(name), "",
           number(variant, "seeds"), number(variant, "score"), number(variant, "low"),
           number(variant, "high"));
    for (nn_metric metric = 0; metric < NN_METRICS; metric++)
        if (metric != chosen)
            printf("  %7.1f", number(variant, nn_metric_names[metric]));
    printf("  %10.0f", number(variant, "parameters"));
    if (json_is_number(json_object_get(variant, "seconds")))
        printf("  %7.1f", number(variant, "seconds"));
    putchar('\n');
}

static void print_table(const json_t *report, nn_metric chosen)
{
    const json_t *variants = json_object_get(report, "variants");
    g_autofree char *search = printable(json_array_get(variants, 0), "search");
    bool one_search = true;
    int name_width = width_of("variant");
    for (size_t i = 0; i < json_array_size(variants); i++) {
        g_autofree char *name = printable(json_array_get(variants, i), "name");
        g_autofree char *own_search = printable(json_array_get(variants, i), "search");
        name_width = MAX(name_width, width_of(name));
        one_search &= g_str_equal(own_search, search);
    }
    g_autofree char *test = printable(report, "test");
    printf("%.0f test sentences from %s%s%s\n\n", number(report, "sentences"), test,
           one_search ? ", " : "", one_search ? search : "");
    printf("%-*s  seeds  %7s  %14s", name_width, "variant", nn_metric_titles[chosen],
           "95% interval");
    for (nn_metric metric = 0; metric < NN_METRICS; metric++)
        if (metric != chosen)
            printf("  %7s", nn_metric_titles[metric]);
    puts("  parameters  seconds");
    for (size_t i = 0; i < json_array_size(variants); i++)
        print_row(json_array_get(variants, i), name_width, chosen);
}

static void print_paragraphs(const json_t *list, const char *key)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        g_autofree char *text = printable(json_array_get(list, i), key);
        printf("\n%s\n", text);
    }
}

bool cli_report_comparison(const cli_call *call, nn_comparison *comparison, const char *page,
                           GError **error)
{
    comparison->metric = cli_metric;
    g_autoptr(json_t) report = nn_comparison_report(comparison);
    if (call->json) {
        cli_print_json(json_incref(report));
    } else {
        print_table(report, comparison->metric);
        print_paragraphs(json_object_get(report, "verdicts"), "text");
        print_paragraphs(json_object_get(report, "notes"), NULL);
    }
    if (!cli_flush(error) || (page && !nn_comparison_write_page(comparison, report, page, error)))
        return false;
    if (page)
        cli_message("curves, lengths and sentences are in %s", page);
    return true;
}
