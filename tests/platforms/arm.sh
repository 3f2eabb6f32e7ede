#!/usr/bin/env bash
# usage: arm.sh chromacheck
# Tests the Arm build under qemu, among Debian's arm64 packages, with the packs that windows.sh made on x86-64.

folders=$WORK/arm
# shellcheck source=tests/platforms/support.sh
source "$(dirname "$0")/support.sh"

program=$1
debian=$KIT/arm-debian
unset VULKAN_SDK
# A Raspberry Pi 4's processor. qemu's default has pointer authentication, which is slow to emulate.
export QEMU_LD_PREFIX=$debian QEMU_CPU=cortex-a72 CHROMACHECK_TOOLCHAIN=$WORK/arm-toolchain CHROMACHECK_CACHE=$WORK/arm-cache
export VK_DRIVER_FILES=$debian/usr/share/vulkan/icd.d/lvp_icd.json SHIM_DRIVER=libvulkan_lvp.so
faulty=$(faulty_lavapipe aarch64-linux-gnu-gcc)
slowly=(--timeout $((120 * patience)))

chromacheck() {
    PATH=$debian/usr/bin:$PATH "$program" "$@"
}

a_pack_of_smoke_gives_the_verdicts_of_x86_64() {
    exits 0 run "$WORK/smoke.pack" --out results "${slowly[@]}"
    says llvmpipe '128 bits'
    diff "$WORK/smoke.verdicts" <(verdicts results)
}

the_rest_of_smoke_passes_with_debians_glslang() {
    exits 0 run --suite smoke -t '/glslang[+/]' --allow-missing-compilers "${slowly[@]}"
    says 'warn luma-only' 'Everything is as expected'
}

check_cures_a_shader() {
    cat >pair.frag <<'END'
#version 450
layout(binding = 0) uniform texture2D video;
layout(binding = 1) uniform sampler videoSampler;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = texture(sampler2D(video, videoSampler), uv); }
END
    exits 1 check pair.frag --size 16x16 --no-mesa "${slowly[@]}"
    says 'FAIL luma-only' 'renders right'
}

a_drivers_crash_costs_one_test() {
    SHIM_FAULTS=crash exits 1 run "$WORK/two-models.pack" --driver "$faulty" "${slowly[@]}"
    says SIGSEGV '2 tests: 1 pass, 1 crash'
}

a_drivers_hang_times_out() {
    SHIM_FAULTS=waits exits 1 run "$WORK/two-models.pack" -t bt2020 --driver "$faulty" --timeout $((25 * patience))
    says 'the driver hung' '1 timeout'
}

panvk_and_v3dv_build_the_conversion() {
    CC=aarch64-linux-gnu-gcc exits 0 setup mesa
    says 'panvk, v3dv'
    exits 0 run "$WORK/two-models.pack" --driver mesa:panvk --driver mesa:v3dv "${slowly[@]}"
    says Mali V3D '4 built'
    if grep -F 'cannot-tell' chromacheck-results/results.json; then fail 'the statistics do not show it'; fi
}

start a_drivers_hang_times_out
start panvk_and_v3dv_build_the_conversion
try a_pack_of_smoke_gives_the_verdicts_of_x86_64
try the_rest_of_smoke_passes_with_debians_glslang
start check_cures_a_shader
try a_drivers_crash_costs_one_test
report '64-bit Arm Linux, under qemu'
