/* emit SHADER.spv RESOLUTION FILTER CHROMA_FILTER SITING: Metal source, with an RGB-identity conversion of two planes. */
#include <spirv_cross_c.h>
#include <stdio.h>
#include <string.h>

int main(int count, char **arguments)
{
    static SpvId words[4096];
    FILE *file = count == 6 ? fopen(arguments[1], "rb") : NULL;
    if (!file)
        return fputs("usage: emit SHADER.spv 420|422 FILTER CHROMA_FILTER cosited|midpoint\n", stderr), 2;
    size_t length = fread(words, sizeof *words, sizeof words / sizeof *words, file);

    spvc_msl_constexpr_sampler sampler;
    spvc_msl_constexpr_sampler_init(&sampler);
    sampler.min_filter = strcmp(arguments[3], "linear") ? SPVC_MSL_SAMPLER_FILTER_NEAREST : SPVC_MSL_SAMPLER_FILTER_LINEAR;
    sampler.mag_filter = sampler.min_filter;
    spvc_msl_sampler_ycbcr_conversion conversion;
    spvc_msl_sampler_ycbcr_conversion_init(&conversion);
    conversion.planes = 2;
    conversion.resolution = strcmp(arguments[2], "420") ? SPVC_MSL_FORMAT_RESOLUTION_422 : SPVC_MSL_FORMAT_RESOLUTION_420;
    conversion.chroma_filter = strcmp(arguments[4], "linear") ? SPVC_MSL_SAMPLER_FILTER_NEAREST : SPVC_MSL_SAMPLER_FILTER_LINEAR;
    conversion.x_chroma_offset = strcmp(arguments[5], "midpoint") ? SPVC_MSL_CHROMA_LOCATION_COSITED_EVEN : SPVC_MSL_CHROMA_LOCATION_MIDPOINT;

    spvc_context context;
    spvc_parsed_ir module;
    spvc_compiler compiler;
    spvc_compiler_options options;
    const char *source;
    if (spvc_context_create(&context))
        return 2;
    if (spvc_context_parse_spirv(context, words, length, &module) ||
        spvc_context_create_compiler(context, SPVC_BACKEND_MSL, module, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) ||
        spvc_compiler_create_compiler_options(compiler, &options) ||
        spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_VERSION, SPVC_MAKE_MSL_VERSION(3, 0, 0)) ||
        spvc_compiler_install_compiler_options(compiler, options) ||
        spvc_compiler_msl_remap_constexpr_sampler_by_binding_ycbcr(compiler, 0, 0, &sampler, &conversion) ||
        spvc_compiler_compile(compiler, &source))
        return fprintf(stderr, "%s\n", spvc_context_get_last_error_string(context)), 2;
    return puts(source) < 0;
}
