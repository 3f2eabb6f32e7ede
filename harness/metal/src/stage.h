// What Metal does round an entry point: it fills the arguments and takes the results. stage.rs has the same structures.
#pragma once
#include <metal_stdlib>

namespace stage {

using Texture2d = metal::texture2d<float>;

struct Resources {
    const Texture2d *textures;
    const metal::sampler *samplers;
    const void *const *buffers;
};

struct Varyings {
    float position[4];
    unsigned locations[32][4];
};

struct Texture {
    const Texture2d *first;
    operator Texture2d() const { return *first; }
    template <int N> operator metal::array<Texture2d, N>() const { return *(const metal::array<Texture2d, N> *)first; }
};

struct Sampler {
    const metal::sampler *first;
    operator metal::sampler() const { return *first; }
    template <int N> operator metal::array<metal::sampler, N>() const { return *(const metal::array<metal::sampler, N> *)first; }
};

struct Buffer {
    const void *bytes;
    template <class T> operator const T &() const { return *(const T *)bytes; }
};

inline metal::float4 position(const Varyings *from) {
    return {from->position[0], from->position[1], from->position[2], from->position[3]};
}

template <class T> void load(T &member, const void *from) {
    static_assert(sizeof member <= 16 && alignof(T) >= 4, "the stand-in has only varyings of 32-bit numbers");
    __builtin_memcpy(&member, from, sizeof member);
}

template <class T> void store(const T &member, void *to) {
    static_assert(sizeof member <= 16 && alignof(T) >= 4, "the stand-in has only varyings of 32-bit numbers");
    __builtin_memcpy(to, &member, sizeof member);
}

} // namespace stage
