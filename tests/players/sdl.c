/* sdl FRAME WIDTH HEIGHT MATRIX: draws one frame of three planes through SDL's Vulkan renderer, with no display.
 * MATRIX is H.273's number. */
#include <SDL3/SDL.h>

int main(int count, char **words)
{
    Uint8 *frame = count == 5 ? SDL_LoadFile(words[1], NULL) : NULL;
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
    if (!frame || !SDL_Init(SDL_INIT_VIDEO))
        return 2;
    int width = SDL_atoi(words[2]), height = SDL_atoi(words[3]);
    SDL_Renderer *renderer = SDL_CreateRenderer(SDL_CreateWindow("video", width, height, SDL_WINDOW_VULKAN), "vulkan");
    SDL_PropertiesID texture = SDL_CreateProperties();
    SDL_SetNumberProperty(texture, SDL_PROP_TEXTURE_CREATE_FORMAT_NUMBER, SDL_PIXELFORMAT_IYUV);
    SDL_SetNumberProperty(texture, SDL_PROP_TEXTURE_CREATE_WIDTH_NUMBER, width);
    SDL_SetNumberProperty(texture, SDL_PROP_TEXTURE_CREATE_HEIGHT_NUMBER, height);
    SDL_SetNumberProperty(texture, SDL_PROP_TEXTURE_CREATE_COLORSPACE_NUMBER,
                          SDL_atoi(words[4]) == 1 ? SDL_COLORSPACE_BT709_LIMITED : SDL_COLORSPACE_BT601_LIMITED);
    SDL_Texture *video = SDL_CreateTextureWithProperties(renderer, texture);
    bool is_shown = SDL_UpdateTexture(video, NULL, frame, width);
    for (int shown = 0; shown < 3; shown++)
        is_shown = is_shown && SDL_RenderTexture(renderer, video, NULL, NULL) && SDL_RenderPresent(renderer);
    if (!is_shown)
        SDL_Log("%s", SDL_GetError());
    SDL_Quit();
    return !is_shown;
}
