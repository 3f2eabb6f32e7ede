// Clang's own headers where the install has them, and else a stand-in: conda-forge's and Debian's builds leave them out.
// Each function leads to a built-in of Clang's, so the code that is tested is still Clang's.
#pragma once
#pragma clang system_header

// Debian has the outermost header, and none of those that it includes.
#if __has_include(<hlsl/hlsl_basic_types.h>)
#include_next <hlsl.h>
#else

namespace hlsl {

typedef unsigned int uint;
typedef unsigned int dword;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
typedef float float32_t;
typedef double float64_t;

#define STAND_IN_ROWS(T, R)                                                                                            \
    typedef vector<T, R> T##R;                                                                                         \
    typedef matrix<T, R, 1> T##R##x1;                                                                                  \
    typedef matrix<T, R, 2> T##R##x2;                                                                                  \
    typedef matrix<T, R, 3> T##R##x3;                                                                                  \
    typedef matrix<T, R, 4> T##R##x4;
#define STAND_IN_TYPES(T) STAND_IN_ROWS(T, 1) STAND_IN_ROWS(T, 2) STAND_IN_ROWS(T, 3) STAND_IN_ROWS(T, 4)

STAND_IN_TYPES(bool)
STAND_IN_TYPES(int)
STAND_IN_TYPES(uint)
STAND_IN_TYPES(half)
STAND_IN_TYPES(float)
STAND_IN_TYPES(double)
STAND_IN_TYPES(int32_t)
STAND_IN_TYPES(uint32_t)
STAND_IN_TYPES(int64_t)
STAND_IN_TYPES(uint64_t)
STAND_IN_TYPES(float32_t)
STAND_IN_TYPES(float64_t)
#ifdef __HLSL_ENABLE_16_BIT
typedef short int16_t;
typedef unsigned short uint16_t;
typedef half float16_t;
STAND_IN_TYPES(int16_t)
STAND_IN_TYPES(uint16_t)
STAND_IN_TYPES(float16_t)
#endif

// What Clang's generated declarations call.
namespace __detail {
template <typename T> T ddx_impl(T x) { return __builtin_spirv_ddx(x); }
template <typename T> T ddy_impl(T x) { return __builtin_spirv_ddy(x); }
template <typename T> T fwidth_impl(T x) { return __builtin_spirv_fwidth(x); }
template <typename T> T fmod_impl(T x, T y) { return __builtin_elementwise_fmod(x, y); }
template <typename T> T fmod_vec_impl(T x, T y) { return __builtin_elementwise_fmod(x, y); }
template <typename T> T length_impl(T x) { return __builtin_elementwise_abs(x); }
template <typename T, int N> T length_impl(vector<T, N> x) { return __builtin_spirv_length(x); }
template <typename T> T smoothstep_impl(T low, T high, T x) { return __builtin_spirv_smoothstep(low, high, x); }
template <typename T> T faceforward_impl(T n, T i, T ng) { return __builtin_spirv_faceforward(n, i, ng); }
template <typename T> T reflect_impl(T i, T n) { return i - 2 * n * i * n; }
template <typename T, int N> vector<T, N> reflect_impl(vector<T, N> i, vector<T, N> n) {
    return __builtin_spirv_reflect(i, n);
}
template <typename T, typename U> T refract_impl(T i, T n, U eta) { return __builtin_spirv_refract(i, n, eta); }
template <typename T> float dot2add_impl(T a, T b, float sum) { return __builtin_hlsl_dot(a, b) + sum; }
template <typename T> vector<T, 4> lit_impl(T light, T half_angle, T power) {
    T specular = light < 0 || half_angle < 0 ? T(0) : __builtin_elementwise_pow(half_angle, power);
    return vector<T, 4>(1, light < 0 ? T(0) : light, specular, 1);
}
} // namespace __detail

// Those declarations are installed even where the headers are not.
#if __has_include(<hlsl_alias_intrinsics_gen.inc>)
#define _HLSL_BUILTIN_ALIAS(name) __attribute__((clang_builtin_alias(name)))
#define _HLSL_AVAILABILITY(...)
#define _HLSL_16BIT_AVAILABILITY(...)
#include <hlsl_alias_intrinsics_gen.inc>
#include <hlsl_inline_intrinsics_gen.inc>

template <typename T, int R, int C>
_HLSL_BUILTIN_ALIAS(__builtin_hlsl_mul) vector<T, R> mul(matrix<T, R, C>, vector<T, C>);
template <typename T, int R, int C>
_HLSL_BUILTIN_ALIAS(__builtin_hlsl_mul) vector<T, C> mul(vector<T, R>, matrix<T, R, C>);
template <typename T, int R, int K, int C>
_HLSL_BUILTIN_ALIAS(__builtin_hlsl_mul) matrix<T, R, C> mul(matrix<T, R, K>, matrix<T, K, C>);
template <typename T, int R, int C>
_HLSL_BUILTIN_ALIAS(__builtin_hlsl_transpose) matrix<T, C, R> transpose(matrix<T, R, C>);
template <typename T> _HLSL_BUILTIN_ALIAS(__builtin_hlsl_select) T select(bool, T, T);
template <typename T, int N>
_HLSL_BUILTIN_ALIAS(__builtin_hlsl_select) vector<T, N> select(vector<bool, N>, vector<T, N>, vector<T, N>);

// DXC spreads a scalar of any type over the other arguments' vectors.
namespace __detail {
template <typename S> struct scalar { typedef S type; };
template <typename S, int N> struct scalar<vector<S, N> > {};
} // namespace __detail
#define STAND_IN_V vector<T, N>
#define STAND_IN_MIXED                                                                                                 \
    template <typename T, int N, typename S, typename R = S, typename = typename __detail::scalar<S>::type,            \
              typename = typename __detail::scalar<R>::type>                                                           \
    STAND_IN_V
#define STAND_IN_SPREAD(name)                                                                                          \
    STAND_IN_MIXED name(STAND_IN_V x, S y) { return name(x, (STAND_IN_V)y); }                                          \
    STAND_IN_MIXED name(S x, STAND_IN_V y) { return name((STAND_IN_V)x, y); }
STAND_IN_SPREAD(min)
STAND_IN_SPREAD(max)
STAND_IN_SPREAD(pow)
STAND_IN_SPREAD(step)
STAND_IN_SPREAD(fmod)
STAND_IN_MIXED lerp(STAND_IN_V from, STAND_IN_V to, S share) { return lerp(from, to, (STAND_IN_V)share); }
STAND_IN_MIXED clamp(STAND_IN_V x, S low, R high) { return clamp(x, (STAND_IN_V)low, (STAND_IN_V)high); }
STAND_IN_MIXED smoothstep(S low, R high, STAND_IN_V x) { return smoothstep((STAND_IN_V)low, (STAND_IN_V)high, x); }
#undef STAND_IN_SPREAD
#undef STAND_IN_MIXED
#undef STAND_IN_V
#endif

#define STAND_IN_CAST(T)                                                                                               \
    template <typename U> T as##T(U x) { return __builtin_bit_cast(T, x); }                                            \
    template <typename U, int N> vector<T, N> as##T(vector<U, N> x) { return __builtin_bit_cast(vector<T, N>, x); }
STAND_IN_CAST(int)
STAND_IN_CAST(uint)
STAND_IN_CAST(float)

#undef STAND_IN_ROWS
#undef STAND_IN_TYPES
#undef STAND_IN_CAST

} // namespace hlsl

#endif
