/* gtk FRAME.nv12 WIDTH HEIGHT MATRIX: shows one frame in a GTK 4 window for a second. MATRIX is H.273's number. */
#include <gtk/gtk.h>

static gboolean stop(gpointer is_over)
{
    *(gboolean *)is_over = TRUE;
    return G_SOURCE_REMOVE;
}

static void stop_soon(GdkFrameClock *clock, gpointer is_over)
{
    g_signal_handlers_disconnect_by_data(clock, is_over);
    g_timeout_add_seconds(1, stop, is_over);
}

static GdkColorState *tagged(guint matrix)
{
    enum { BT709_PRIMARIES = 1, SRGB_TRANSFER = 13 };
    GdkCicpParams *tags = g_object_new(GDK_TYPE_CICP_PARAMS, "color-primaries", BT709_PRIMARIES, "transfer-function",
                                       SRGB_TRANSFER, "matrix-coefficients", matrix, "range", GDK_CICP_RANGE_NARROW, NULL);
    return gdk_cicp_params_build_color_state(tags, NULL);
}

int main(int count, char **words)
{
    GBytes *frame = count == 5 ? g_file_load_bytes(g_file_new_for_path(words[1]), NULL, NULL, NULL) : NULL;
    if (!frame)
        return 2;
    gtk_init();
    int width = atoi(words[2]), height = atoi(words[3]);
    GdkMemoryTextureBuilder *builder = gdk_memory_texture_builder_new();
    gdk_memory_texture_builder_set_format(builder, GDK_MEMORY_G8_B8R8_420);
    gdk_memory_texture_builder_set_color_state(builder, tagged(atoi(words[4])));
    gdk_memory_texture_builder_set_bytes(builder, frame);
    gdk_memory_texture_builder_set_width(builder, width);
    gdk_memory_texture_builder_set_height(builder, height);
    for (int plane = 0; plane < 2; plane++) {
        gdk_memory_texture_builder_set_offset(builder, plane, plane * width * height);
        gdk_memory_texture_builder_set_stride_for_plane(builder, plane, width);
    }

    GtkWindow *window = GTK_WINDOW(gtk_window_new());
    gtk_window_set_child(window, gtk_picture_new_for_paintable(GDK_PAINTABLE(gdk_memory_texture_builder_build(builder))));
    gtk_window_present(window);
    gboolean is_over = FALSE;
    g_signal_connect(gtk_widget_get_frame_clock(GTK_WIDGET(window)), "after-paint", G_CALLBACK(stop_soon), &is_over);
    while (!is_over)
        g_main_context_iteration(NULL, TRUE);
    gtk_window_destroy(window);
    return 0;
}
