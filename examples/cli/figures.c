#include "examples/cli/figures.h"

#include "examples/cli/models.h"
#include "nn/plot/error.h"

enum { NARROWEST = 96, PRINT_DOTS_PER_INCH = 300 };

static const char *width, *title;
static bool grey, no_title;

void cli_add_figure_options(GArray *options)
{
    const cli_option all[] = {
        {"width", "LENGTH", "Scale the picture to 800 (pixels), 12cm, 120mm or 4.5in",
         .text = &width, .heading = "Picture options"},
        {"title", "TEXT", "The title to give it", .text = &title},
        {"no-title", NULL, "Leave the title out, for a figure with a caption", .flag = &no_title},
        {"grey", NULL, "Draw in shades of grey, for print", .flag = &grey}};
    g_array_append_vals(options, all, G_N_ELEMENTS(all));
}

bool cli_is_picture(const char *path)
{
    return cli_has_extension(path, ".png") || cli_has_extension(path, ".svg") ||
           cli_has_extension(path, ".pdf");
}

/* A width on paper also gives a PNG the dots that print needs. */
static bool read_width(nn_figure *figure, GError **error)
{
    static const struct {
        const char *name;
        double per_inch;
    } units[] = {{"", NN_PIXELS_PER_INCH},
                 {"px", NN_PIXELS_PER_INCH},
                 {"cm", 2.54},
                 {"mm", 25.4},
                 {"in", 1}};
    char *unit = NULL;
    const double number = g_ascii_strtod(width, &unit);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (g_ascii_strcasecmp(unit + strspn(unit, " "), units[i].name) == 0) {
            figure->width = number / units[i].per_inch * NN_PIXELS_PER_INCH;
            figure->dots_per_inch =
                units[i].per_inch < NN_PIXELS_PER_INCH ? PRINT_DOTS_PER_INCH : 0;
        }
    }
    return (figure->width >= NARROWEST && figure->width <= NN_PLOT_MAX_PIXELS) ||
           nn_fail(error, NN_ERROR_USAGE,
                   "--width takes %d to %d pixels, or a length such as 12cm or 4.5in, not \"%s\"",
                   NARROWEST, NN_PLOT_MAX_PIXELS, width);
}

bool cli_complete_figure(const cli_call *call, const char *out, bool page_too, nn_figure *figure,
                         GError **error)
{
    const bool picture = out && cli_is_picture(out);
    if (out && !picture && !(page_too && cli_has_extension(out, ".html")))
        return nn_fail(error, NN_ERROR_USAGE, "--out takes FILE.png, FILE.svg%s",
                       page_too ? ", FILE.pdf or FILE.html" : " or FILE.pdf");
    const char *const flags[] = {"width", "no-title", "grey", out ? NULL : "title", NULL};
    for (int i = 0; !picture && flags[i]; i++)
        if (cli_given(call, flags[i]))
            return nn_fail(error, NN_ERROR_USAGE, "--%s goes with --out FILE.png, .svg or .pdf",
                           flags[i]);
    if (title && no_title)
        return nn_fail(error, NN_ERROR_USAGE, "give --title or --no-title, not both");
    *figure = (nn_figure){.path = out, .title = no_title ? "" : title, .grey = grey};
    return !width || read_width(figure, error);
}

char *cli_path_with(const char *path, const char *infix)
{
    const char *ending = strrchr(path, '.');
    return g_strdup_printf("%.*s.%s%s", (int)(ending - path), path, infix, ending);
}
