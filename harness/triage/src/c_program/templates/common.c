static _Noreturn void stop(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("%s: ", status == SKIPPED ? "SKIP" : status == FAILED ? "FAIL" : "ERROR");
    vprintf(format, arguments);
    va_end(arguments);
    printf("\n");
    exit(status);
}

static void require(bool present, const char *what)
{
    if (!present)
        stop(SKIPPED, "the device lacks %s", what);
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        stop(BROKEN, "out of memory");
    return memory;
}

static FILE *open_file(const char *name)
{
    FILE *file = fopen(name, "rb");
    if (!file)
        stop(BROKEN, "cannot open %s; run this program in the folder that holds repro.c", name);
    return file;
}

static size_t file_size(const char *name)
{
    FILE *file = open_file(name);
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    fclose(file);
    if (size <= 0)
        stop(BROKEN, "%s is empty, or cannot be read", name);
    return (size_t)size;
}

/* The caller frees the contents. */
static void *load_file(const char *name, size_t size)
{
    FILE *file = open_file(name);
    void *contents = allocate(size, 1);
    if (fread(contents, 1, size + 1, file) != size)
        stop(BROKEN, "%s should hold %zu bytes", name, size);
    fclose(file);
    return contents;
}
