/* Draws one NV12 frame through SDL's Vulkan renderer, with no display, and prints the colour that comes out. */
#include <SDL3/SDL.h>
#include <stdio.h>
#include <string.h>

enum { SIDE = 64 };

static int fail(const char *step)
{
    fprintf(stderr, "%s: %s\n", step, SDL_GetError());
    return 1;
}

int main(void)
{
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
    if (!SDL_Init(SDL_INIT_VIDEO))
        return fail("SDL_Init");
    SDL_Window *window = SDL_CreateWindow("video", SIDE, SIDE, SDL_WINDOW_VULKAN);
    SDL_Renderer *renderer = window ? SDL_CreateRenderer(window, "vulkan") : NULL;
    if (!renderer)
        return fail("SDL_CreateRenderer");

    static unsigned char frame[SIDE * SIDE * 3 / 2];
    memset(frame, 120, SIDE * SIDE);
    memset(frame + SIDE * SIDE, 160, SIDE * SIDE / 2);
    SDL_Texture *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_NV12, SDL_TEXTUREACCESS_STREAMING, SIDE, SIDE);
    if (!texture || !SDL_UpdateTexture(texture, NULL, frame, SIDE) || !SDL_RenderTexture(renderer, texture, NULL, NULL))
        return fail("SDL_RenderTexture");

    Uint8 red, green, blue;
    SDL_Surface *picture = SDL_RenderReadPixels(renderer, NULL);
    if (!picture || !SDL_ReadSurfacePixel(picture, SIDE / 2, SIDE / 2, &red, &green, &blue, NULL))
        return fail("SDL_RenderReadPixels");
    printf("%d %d %d\n", red, green, blue);
    SDL_Quit();
    return 0;
}
