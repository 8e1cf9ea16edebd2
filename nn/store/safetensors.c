#include "nn/store/safetensors.h"

#include <string.h>
#include <tgmath.h>
#include <xxhash.h>

#include "nn/base/file.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN); /* as the format is */

enum { LENGTH_BYTES = 8 };

/* The checksum is XXH3 of the numbers. Its seed is that of the rest of the header. */
static guint64 checksum_seed(json_t *header)
{
    g_autoptr(json_t) bare = json_deep_copy(header);
    json_object_del(json_object_get(bare, "__metadata__"), "checksum");
    char *text = json_dumps(bare, JSON_COMPACT | JSON_SORT_KEYS);
    guint64 seed = XXH3_64bits(text, strlen(text));
    free(text);
    return seed;
}

static json_t *checksum_to_json(guint64 checksum)
{
    return json_sprintf("%016" G_GINT64_MODIFIER "x", checksum);
}

static json_t *shape_to_json(ag_shape shape)
{
    json_t *sizes = json_array();
    for (int axis = 0; axis < shape.rank; axis++)
        json_array_append_new(sizes, json_integer(shape.size[axis]));
    return sizes;
}

/* What a parameter becomes in a file: floats, or bytes and their scales. */
typedef enum { FLOATS, SCALES, BYTES } part;

static bool has_part(const ag_tensor *tensor, part which)
{
    return (ag_int8_scales(tensor, NULL) != NULL) == (which != FLOATS);
}

static char *name_of(const ag_tensor *tensor, part which)
{
    return g_strconcat(tensor->name, which == SCALES ? "/scales" : "", NULL);
}

static ag_shape shape_of(const ag_tensor *tensor, part which, int scale_axis)
{
    ag_shape shape = tensor->shape;
    if (which == SCALES)
        shape.size[1 - scale_axis] = 1;
    return shape;
}

static size_t size_of(ag_shape shape, part which)
{
    return ag_shape_count(shape) * (which == BYTES ? 1 : sizeof(float));
}

static json_t *describe(ag_shape shape, part which, json_int_t start)
{
    return json_pack("{ss so s[II]}", "dtype", which == BYTES ? "I8" : "F32", "shape",
                     shape_to_json(shape), "data_offsets", start,
                     start + (json_int_t)size_of(shape, which));
}

/* ---- Writing ---- */

static void write_part(const ag_tensor *tensor, part which, FILE *out, XXH3_state_t *checksum)
{
    enum { BLOCK = 1 << 14 };
    union {
        float floats[BLOCK];
        gint8 bytes[BLOCK];
    } block;
    int scale_axis = 0;
    const ag_real *scales = ag_int8_scales(tensor, &scale_axis);
    const ag_real *numbers = which == SCALES ? scales : tensor->data;
    const size_t count = ag_shape_count(shape_of(tensor, which, scale_axis));
    for (size_t start = 0; start < count; start += BLOCK) {
        const int length = MIN(BLOCK, count - start), columns = tensor->shape.size[1];
        for (int i = 0; which != BYTES && i < length; i++)
            block.floats[i] = numbers[start + i];
        for (int i = 0, at = start; which == BYTES && i < length; i++, at++)
            block.bytes[i] = lrint(numbers[at] / scales[scale_axis ? at % columns : at / columns]);
        XXH3_64bits_update(checksum, &block, size_of(AG_SHAPE(length), which));
        fwrite(&block, 1, size_of(AG_SHAPE(length), which), out);
    }
}

static void write_header(const json_t *header, FILE *out)
{
    char *text = json_dumps(header, JSON_COMPACT);
    guint64 size = (strlen(text) + 7) / 8 * 8;
    fseek(out, 0, SEEK_SET);
    fwrite(&size, LENGTH_BYTES, 1, out);
    fprintf(out, "%-*s", (int)size, text);
    free(text);
}

bool nn_safetensors_write(const char *path, json_t *metadata, const nn_parameters *parameters,
                          GError **error)
{
    nn_draft_file *draft = nn_draft_file_open(path, error);
    if (!draft)
        return false;
    json_object_set_new(metadata, "checksum", checksum_to_json(0));
    g_autoptr(json_t) header = json_pack("{sO}", "__metadata__", metadata);
    size_t start = 0;
    for (part which = FLOATS; which <= BYTES; which++) /* bytes last, so that floats are aligned */
        for (int i = 0; i < parameters->count; i++) {
            const ag_tensor *tensor = parameters->tensors[i];
            if (!has_part(tensor, which))
                continue;
            g_autofree char *name = name_of(tensor, which);
            int scale_axis = 0;
            ag_int8_scales(tensor, &scale_axis);
            ag_shape shape = shape_of(tensor, which, scale_axis);
            json_object_set_new(header, name, describe(shape, which, start));
            start += size_of(shape, which);
        }
    write_header(header, draft->stream);

    XXH3_state_t *checksum = XXH3_createState();
    XXH3_64bits_reset_withSeed(checksum, checksum_seed(header));
    for (part which = FLOATS; which <= BYTES; which++)
        for (int i = 0; i < parameters->count; i++)
            if (has_part(parameters->tensors[i], which))
                write_part(parameters->tensors[i], which, draft->stream, checksum);
    json_object_set_new(metadata, "checksum", checksum_to_json(XXH3_64bits_digest(checksum)));
    XXH3_freeState(checksum);
    write_header(header, draft->stream); /* again, now that the checksum is known */
    return nn_draft_file_finish(draft, error);
}

/* ---- Reading ---- */

static bool read_header(nn_safetensors *file, GError **error)
{
    const char *bytes = g_mapped_file_get_contents(file->mapping);
    size_t size = g_mapped_file_get_length(file->mapping);
    if (size <= LENGTH_BYTES || bytes[LENGTH_BYTES] != '{')
        return nn_fail(error, NN_ERROR_DATA, "not a model: it is not a safetensors file");
    guint64 header_size;
    memcpy(&header_size, bytes, LENGTH_BYTES);
    if (header_size > NN_MAX_HEADER_BYTES)
        return nn_fail(error, NN_ERROR_DATA,
                       "not a model, or its header is past the limit of %d MB",
                       NN_MAX_HEADER_BYTES >> 20);
    if (header_size > size - LENGTH_BYTES)
        return nn_fail(error, NN_ERROR_DATA, "the file is cut short, within its header");

    json_error_t problem;
    file->header = json_loadb(bytes + LENGTH_BYTES, header_size, 0, &problem);
    if (!file->header)
        return nn_fail(error, NN_ERROR_DATA, "the header is damaged: %s", problem.text);
    file->metadata = json_object_get(file->header, "__metadata__");
    file->data = bytes + LENGTH_BYTES + header_size;
    file->data_size = size - LENGTH_BYTES - header_size;
    return true;
}

nn_safetensors *nn_safetensors_open(const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        nn_fail(error, NN_ERROR_FILE, "%s",
                g_file_test(path, G_FILE_TEST_EXISTS) ? "not a model file" : "no such file");
        return NULL;
    }
    nn_safetensors *file = g_new0(nn_safetensors, 1);
    file->mapping = g_mapped_file_new(path, FALSE, error);
    if (!file->mapping || !read_header(file, error))
        g_clear_pointer(&file, nn_safetensors_close);
    return file;
}

static json_int_t offset_of(const json_t *entry, int which)
{
    return json_integer_value(json_array_get(json_object_get(entry, "data_offsets"), which));
}

static bool check_checksum(const nn_safetensors *file, guint64 found, GError **error)
{
    g_autoptr(json_t) checksum = checksum_to_json(found);
    return json_equal(checksum, json_object_get(file->metadata, "checksum")) ||
           nn_fail(error, NN_ERROR_DATA, "the file is damaged: its checksum does not match");
}

/* Python's safetensors saves the tensors of each type in the order of their names. The checksum is
 * of the order of the layers, so it can then only be checked once those are known. */
static bool is_sorted_by_name(const nn_safetensors *file)
{
    const char *name, *last_name = "";
    json_t *entry, *last_type = NULL;
    json_object_foreach(file->header, name, entry)
    {
        json_t *type = json_object_get(entry, "dtype");
        if (json_equal(type, last_type) && strcmp(last_name, name) > 0)
            return false;
        last_name = name;
        last_type = type;
    }
    return true;
}

static guint64 checksum_as_it_is(const nn_safetensors *file)
{
    return XXH3_64bits_withSeed(file->data, file->data_size, checksum_seed(file->header));
}

/* The checksum of the file as nn_safetensors_write laid it out. Its tensors have all been read. */
static guint64 checksum_in_our_order(const nn_safetensors *file, const nn_parameters *parameters)
{
    g_autoptr(json_t) header = json_deep_copy(file->header);
    g_autoptr(GString) numbers = g_string_sized_new(file->data_size);
    for (part which = FLOATS; which <= BYTES; which++) {
        for (int i = 0; i < parameters->count; i++) {
            const ag_tensor *tensor = parameters->tensors[i];
            g_autofree char *scales = name_of(tensor, SCALES), *name = name_of(tensor, which);
            if (!json_object_get(header, scales) != (which == FLOATS))
                continue;
            json_t *entry = json_object_get(header, name);
            json_int_t start = numbers->len, size = offset_of(entry, 1) - offset_of(entry, 0);
            g_string_append_len(numbers, file->data + offset_of(entry, 0), size);
            json_object_set_new(entry, "data_offsets", json_pack("[II]", start, start + size));
        }
    }
    return XXH3_64bits_withSeed(numbers->str, numbers->len, checksum_seed(header));
}

bool nn_safetensors_verify(const nn_safetensors *file, GError **error)
{
    const char *name;
    json_t *entry;
    json_object_foreach(file->header, name, entry)
    {
        if ((guint64)offset_of(entry, 1) > file->data_size)
            return nn_fail(error, NN_ERROR_DATA, "the file is cut short: it ends within %s", name);
    }
    return is_sorted_by_name(file) || check_checksum(file, checksum_as_it_is(file), error);
}

typedef struct {
    ag_real *to;
    const char *from; /* perhaps not aligned */
} copy_job;

static void copy_floats(void *job, int begin, int end)
{
    const copy_job copy = *(copy_job *)job;
    for (size_t i = begin; i < (size_t)end; i++) {
        float value;
        memcpy(&value, copy.from + i * sizeof value, sizeof value);
        copy.to[i] = value;
    }
}

typedef struct {
    ag_tensor *to;
    const gint8 *from;
} expand_job;

AG_VECTORIZED static void expand_bytes(void *job, int begin, int end)
{
    const ag_tensor *tensor = ((expand_job *)job)->to;
    const size_t columns = tensor->shape.size[1];
    int scale_axis = 0;
    const ag_real *scales = ag_int8_scales(tensor, &scale_axis);
    for (size_t row = begin; row < (size_t)end; row++) {
        const gint8 *from = ((expand_job *)job)->from + row * columns;
        ag_real *restrict to = tensor->data + row * columns;
        for (size_t j = 0; j < columns; j++)
            to[j] = from[j] * (scale_axis ? scales[j] : scales[row]);
    }
}

/* Where that part's numbers are, if the file has it in that shape. It is then struck off `unread`.
 */
static const char *find_part(const nn_safetensors *file, json_t *unread, const ag_tensor *tensor,
                             part which, int scale_axis)
{
    g_autofree char *name = name_of(tensor, which);
    const json_t *entry = json_object_get(unread, name);
    ag_shape shape = shape_of(tensor, which, scale_axis);
    guint64 start = offset_of(entry, 0);
    if (start > file->data_size || size_of(shape, which) > file->data_size - start)
        return NULL;
    g_autoptr(json_t) expected = describe(shape, which, start);
    return json_equal(entry, expected) && json_object_del(unread, name) == 0 ? file->data + start
                                                                             : NULL;
}

static bool read_tensor(const nn_safetensors *file, json_t *unread, ag_tensor *tensor)
{
    const char *floats = find_part(file, unread, tensor, FLOATS, 0);
    if (floats) {
        ag_parallel(ag_count(tensor), 1, copy_floats, &(copy_job){tensor->data, floats});
        ag_parameter_changed(tensor);
        return true;
    }
    const char *bytes = tensor->shape.rank == 2 ? find_part(file, unread, tensor, BYTES, 0) : NULL;
    for (int axis = 0; bytes && axis < 2; axis++)
        if ((floats = find_part(file, unread, tensor, SCALES, axis))) {
            ag_real *scales = ag_allocate(ag_size(tensor, axis) * sizeof *scales);
            copy_floats(&(copy_job){scales, floats}, 0, ag_size(tensor, axis));
            ag_set_scales(tensor, axis, scales);
            ag_parallel(ag_size(tensor, 0), ag_size(tensor, 1), expand_bytes,
                        &(expand_job){tensor, (const gint8 *)bytes});
            return true;
        }
    return false;
}

bool nn_safetensors_read(const nn_safetensors *file, const nn_parameters *parameters,
                         GError **error)
{
    g_autoptr(json_t) unread = json_copy(file->header);
    json_object_del(unread, "__metadata__");
    for (int i = 0; i < parameters->count; i++) {
        ag_tensor *tensor = parameters->tensors[i];
        if (!read_tensor(file, unread, tensor))
            return nn_fail(error, NN_ERROR_DATA,
                           "it has no tensor %s %s: was that layer changed after training, or is "
                           "the model a program's own?",
                           tensor->name, ag_shape_text(tensor->shape).text);
    }
    if (json_object_size(unread) > 0)
        return nn_fail(error, NN_ERROR_DATA,
                       "no layer takes its tensor %s: was that layer changed after training?",
                       json_object_iter_key(json_object_iter(unread)));
    return !is_sorted_by_name(file) || check_checksum(file, checksum_as_it_is(file), NULL) ||
           check_checksum(file, checksum_in_our_order(file, parameters), error);
}

void nn_safetensors_close(nn_safetensors *file)
{
    json_decref(file->header);
    g_clear_pointer(&file->mapping, g_mapped_file_unref);
    g_free(file);
}
