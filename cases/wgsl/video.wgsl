// Each entry point reads narrow BT.709 with cosited chroma from views of its planes, by way of one construct.
enable wgpu_binding_array;

@group(0) @binding(0) var luma: texture_2d<f32>;
@group(0) @binding(1) var chroma: texture_2d<f32>;
@group(0) @binding(2) var cr: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;
@group(0) @binding(4) var<uniform> settings: Settings;
@group(0) @binding(5) var mask: texture_2d<f32>;
@group(0) @binding(6) var picture: texture_storage_2d<rgba32float, write>;
@group(0) @binding(7) var planes: binding_array<texture_2d<f32>, 2>;
@group(1) @binding(4) var far_luma: texture_2d<f32>;
@group(2) @binding(9) var far_chroma: texture_2d<f32>;
var<immediate> view: View;

struct Settings { stride: vec2f, level: f32, count: i32 }
struct View { scale: vec2f, offset: vec2f }

override bits: u32 = 8;
override shows_video: bool = false;

// The Y, Cb and Cr that the views give, with Y from 0 to 1 and the others round 0.
fn expanded(raw: vec3f) -> vec3f {
    let codes = raw * f32((1u << bits) - 1) / f32(1u << (bits - 8));
    return (codes - vec3f(16, 128, 128)) / vec3f(219, 224, 224);
}

fn rgba(y: f32, cbcr: vec2f) -> vec4f {
    let c = expanded(vec3f(y, cbcr));
    return vec4f(c.x + 1.5748 * c.z, c.x - 0.18732427 * c.y - 0.46812427 * c.z, c.x + 1.8556 * c.y, 1);
}

fn cosited(uv: vec2f) -> vec2f {
    return uv + 0.5 / vec2f(textureDimensions(luma));
}

fn video(uv: vec2f) -> vec4f {
    return rgba(textureSample(luma, bilinear, uv).r, textureSample(chroma, bilinear, cosited(uv)).rg);
}

fn video_at(uv: vec2f, level: f32) -> vec4f {
    let y = textureSampleLevel(luma, bilinear, uv, level).r;
    return rgba(y, textureSampleLevel(chroma, bilinear, cosited(uv), level).rg);
}

fn video_of(y: texture_2d<f32>, cbcr: texture_2d<f32>, state: sampler, uv: vec2f) -> vec4f {
    let shifted = uv + 0.5 / vec2f(textureDimensions(y));
    return rgba(textureSample(y, state, uv).r, textureSample(cbcr, state, shifted).rg);
}

// Ways to sample.

@fragment fn sample_implicit(@location(0) uv: vec2f) -> @location(0) vec4f {
    return video(uv);
}

@fragment fn sample_lod(@location(0) uv: vec2f) -> @location(0) vec4f {
    return video_at(uv, 0);
}

@fragment fn sample_lod_uniform(@location(0) uv: vec2f) -> @location(0) vec4f {
    return video_at(uv, settings.level);
}

@fragment fn sample_bias(@location(0) uv: vec2f) -> @location(0) vec4f {
    let y = textureSampleBias(luma, bilinear, uv, settings.level).r;
    return rgba(y, textureSampleBias(chroma, bilinear, cosited(uv), settings.level).rg);
}

@fragment fn sample_gradient(@location(0) uv: vec2f) -> @location(0) vec4f {
    let y = textureSampleGrad(luma, bilinear, uv, dpdx(uv), dpdy(uv)).r;
    return rgba(y, textureSampleGrad(chroma, bilinear, cosited(uv), dpdx(uv), dpdy(uv)).rg);
}

@fragment fn sample_clamped(@location(0) uv: vec2f) -> @location(0) vec4f {
    let y = textureSampleBaseClampToEdge(luma, bilinear, uv).r;
    return rgba(y, textureSampleBaseClampToEdge(chroma, bilinear, cosited(uv)).rg);
}

@fragment fn sample_offset(@location(0) uv: vec2f) -> @location(0) vec4f {
    let y = textureSample(luma, bilinear, uv - vec2f(2, -3) / vec2f(textureDimensions(luma)), vec2i(2, -3)).r;
    return rgba(y, textureSample(chroma, bilinear, cosited(uv)).rg);
}

@fragment fn sample_gather(@location(0) uv: vec2f) -> @location(0) vec4f {
    // A quarter of a texel past a centre, the texel itself is the last of the four.
    let y = textureGather(0, luma, bilinear, uv + 0.25 / vec2f(textureDimensions(luma))).w;
    return rgba(y, textureSample(chroma, bilinear, cosited(uv)).rg);
}

@fragment fn sample_fetch(@location(0) uv: vec2f, @builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return rgba(textureLoad(luma, vec2i(pixel.xy), 0).r, textureSample(chroma, bilinear, cosited(uv)).rg);
}

@fragment fn sample_twice(@location(0) uv: vec2f) -> @location(0) vec4f {
    return mix(video(uv), video(uv + settings.stride), 0.5);
}

@fragment fn sample_dependent(@location(0) uv: vec2f) -> @location(0) vec4f {
    return video(uv * textureSample(mask, bilinear, uv).xy);
}

@fragment fn query_size(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return video(pixel.xy / vec2f(textureDimensions(luma, 0)));
}

@fragment fn query_levels(@location(0) uv: vec2f) -> @location(0) vec4f {
    return video_at(uv, f32(textureNumLevels(luma) - 1)) * f32(textureNumLevels(chroma));
}

// Components.

@fragment fn swizzle_bgra(@location(0) uv: vec2f) -> @location(0) vec4f {
    return video(uv).bgra;
}

@fragment fn component_dynamic(@location(0) uv: vec2f) -> @location(0) vec4f {
    let cbcr = textureSample(chroma, bilinear, cosited(uv));
    return rgba(textureSample(luma, bilinear, uv)[settings.count - 1], vec2f(cbcr[0], cbcr[settings.count]));
}

@fragment fn matrix_product(@location(0) uv: vec2f) -> @location(0) vec4f {
    let raw = vec3f(textureSample(luma, bilinear, uv).r, textureSample(chroma, bilinear, cosited(uv)).rg);
    return vec4f(mat3x3f(1, 1, 1, 0, -0.18732427, 1.8556, 1.5748, -0.46812427, 0) * expanded(raw), 1);
}

// Control flow.

@fragment fn branch_uniform(@location(0) uv: vec2f) -> @location(0) vec4f {
    if settings.count != 0 {
        return video(uv);
    }
    return vec4f();
}

@fragment fn branch_divergent(@location(0) uv: vec2f) -> @location(0) vec4f {
    var colour: vec4f;
    if fract(uv.x * 13 + uv.y * 7) < 0.5 {
        colour = video_at(uv, 0);
    } else {
        colour = video_at(uv + settings.stride, settings.level);
    }
    return colour;
}

@fragment fn branch_discard(@location(0) uv: vec2f) -> @location(0) vec4f {
    let colour = video(uv);
    if colour.a < settings.level {
        discard;
    }
    return colour;
}

@fragment fn branch_switch(@location(0) uv: vec2f) -> @location(0) vec4f {
    switch settings.count {
        case 0, 1: { return textureSample(mask, bilinear, uv); }
        case 2: { return video(uv); }
        default: { return vec4f(); }
    }
}

@fragment fn branch_override(@location(0) uv: vec2f) -> @location(0) vec4f {
    return select(textureSample(mask, bilinear, uv), video(uv), shows_video);
}

@fragment fn loop_uniform(@location(0) uv: vec2f) -> @location(0) vec4f {
    var sum = vec4f();
    for (var tap = 0; tap < settings.count; tap++) {
        sum += video(uv + f32(tap) * settings.stride);
    }
    return sum / f32(settings.count);
}

@fragment fn loop_divergent(@location(0) uv: vec2f) -> @location(0) vec4f {
    let taps = 1 + i32(fract(uv.x * 13 + uv.y * 7) * 4);
    var sum = vec4f();
    var tap = 0;
    loop {
        sum += video_at(uv + f32(tap) * settings.stride, 0);
        continuing {
            tap++;
            break if tap == taps;
        }
    }
    return sum / f32(taps);
}

@fragment fn loop_local(@location(0) uv: vec2f) -> @location(0) vec4f {
    var colour = vec4f();
    for (var tap = 0; tap < settings.count; tap++) {
        // A variable with no initialiser is zero in every pass.
        var sum: vec4f;
        sum += video(uv);
        colour = sum;
    }
    return colour;
}

// Functions.

@fragment fn function_parameter(@location(0) uv: vec2f) -> @location(0) vec4f {
    return video_of(luma, chroma, bilinear, uv);
}

fn passed_on(y: texture_2d<f32>, cbcr: texture_2d<f32>, state: sampler, uv: vec2f) -> vec4f {
    return video_of(y, cbcr, state, uv);
}

@fragment fn function_nested(@location(0) uv: vec2f) -> @location(0) vec4f {
    return passed_on(luma, chroma, bilinear, uv);
}

fn store_video(uv: vec2f, colour: ptr<function, vec4f>) {
    *colour = video(uv);
}

@fragment fn function_out_parameter(@location(0) uv: vec2f) -> @location(0) vec4f {
    var colour: vec4f;
    store_video(uv, &colour);
    return colour;
}

@fragment fn function_array_element(@location(0) uv: vec2f) -> @location(0) vec4f {
    return video_of(planes[0], planes[1], bilinear, uv);
}

// Bindings.

fn video_in_array(uv: vec2f, first: i32) -> vec4f {
    let shifted = uv + 0.5 / vec2f(textureDimensions(planes[first]));
    return rgba(textureSample(planes[first], bilinear, uv).r, textureSample(planes[first + 1], bilinear, shifted).rg);
}

@fragment fn array_constant(@location(0) uv: vec2f) -> @location(0) vec4f {
    let shifted = uv + 0.5 / vec2f(textureDimensions(planes[0]));
    return rgba(textureSample(planes[0], bilinear, uv).r, textureSample(planes[1], bilinear, shifted).rg);
}

@fragment fn array_uniform_index(@location(0) uv: vec2f) -> @location(0) vec4f {
    return video_in_array(uv, settings.count);
}

@fragment fn binding_other_sets(@location(0) uv: vec2f) -> @location(0) vec4f {
    return video_of(far_luma, far_chroma, bilinear, uv);
}

@fragment fn push_constant(@location(0) uv: vec2f) -> @location(0) vec4f {
    return video(uv * view.scale + view.offset);
}

@fragment fn three_planes(@location(0) uv: vec2f) -> @location(0) vec4f {
    let cbcr = vec2f(textureSample(chroma, bilinear, cosited(uv)).r, textureSample(cr, bilinear, cosited(uv)).r);
    return rgba(textureSample(luma, bilinear, uv).r, cbcr);
}

// Stages.

@compute @workgroup_size(8, 8) fn stage_compute(@builtin(global_invocation_id) thread: vec3u) {
    let size = textureDimensions(picture);
    if all(thread.xy < size) {
        textureStore(picture, thread.xy, video_at((vec2f(thread.xy) + 0.5) / vec2f(size), 0));
    }
}

struct Corner { @builtin(position) position: vec4f, @location(0) colour: vec4f }

@vertex fn stage_vertex(@location(0) uv: vec2f, @location(1) position: vec4f) -> Corner {
    return Corner(position, video_at(uv, 0));
}
