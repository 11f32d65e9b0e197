#include "render/formats/png_writer.h"

#include <string.h>

#define LONG_TEXT_BYTES 1024

static void on_error(png_structp png, png_const_charp message)
{
    struct mr_png_writer *writer = png_get_error_ptr(png);
    if (ferror(writer->output->file)) {
        mr_output_fail(writer->output, &writer->failure);
    } else {
        mr_error_set(&writer->failure, "cannot write %.300s: %s", writer->output->path, message);
    }
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

bool mr_png_writer_init(struct mr_png_writer *writer, struct mr_output *output, struct mr_size size,
                        const struct mr_png_text *texts, size_t text_count, struct mr_error *error)
{
    *writer = (struct mr_png_writer){.output = output, .size = size};
    writer->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, writer, on_error, on_warning);
    writer->info = png_create_info_struct(writer->png);
    if (!writer->info) {
        return MR_FAIL(error, "out of memory for the PNG encoder");
    }
    if (setjmp(png_jmpbuf(writer->png))) {
        return MR_FAIL(error, "%s", writer->failure.message);
    }
    png_init_io(writer->png, output->file);
    png_set_IHDR(writer->png, writer->info, size.width, size.height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(writer->png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_level(writer->png, 3);
    for (size_t i = 0; i < text_count; i++) {
        png_text chunk = {.compression = strlen(texts[i].text) > LONG_TEXT_BYTES
                                             ? PNG_TEXT_COMPRESSION_zTXt
                                             : PNG_TEXT_COMPRESSION_NONE,
                          .key = (char *)texts[i].key,
                          .text = (char *)texts[i].text};
        png_set_text(writer->png, writer->info, &chunk, 1);
    }
    png_write_info(writer->png, writer->info);
    png_set_filler(writer->png, 0, PNG_FILLER_AFTER);
    return true;
}

bool mr_png_writer_add(struct mr_png_writer *writer, const uint32_t *pixels, uint32_t rows,
                       struct mr_error *error)
{
    if (setjmp(png_jmpbuf(writer->png))) {
        return MR_FAIL(error, "%s", writer->failure.message);
    }
    for (size_t row = 0; row < rows; row++) {
        png_write_row(writer->png, (png_const_bytep)(pixels + row * writer->size.width));
    }
    writer->rows_written += rows;
    if (writer->rows_written == writer->size.height) {
        png_write_end(writer->png, writer->info);
    }
    return true;
}

void mr_png_writer_destroy(struct mr_png_writer *writer)
{
    png_destroy_write_struct(&writer->png, &writer->info);
}
