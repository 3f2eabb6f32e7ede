#!/usr/bin/env bash
# usage: windows.sh chromacheck.exe
# Tests the Windows build under Wine, from drive D: in a folder with spaces and accents. It leaves packs for arm.sh.

folders="$WORK/d/Zoë's vidéos"
# shellcheck source=tests/platforms/support.sh
source "$(dirname "$0")/support.sh"

program="$WORK/d/Mes outils é/chromacheck.exe"
tools=$(dirname "$program")
install -D "$1" "$program"

chromacheck() {
    wine "$program" "$@"
}

on_z() {
    echo "Z:${1//\//\\}"
}

export LC_ALL=C.UTF-8 WINEPREFIX=$WORK/wine WINEDEBUG=-all
# Unlike Windows, Wine starts its debugger for a child whose parent has switched crash dialogues off.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
export CHROMACHECK_TOOLCHAIN='C:\Données\tool chain' CHROMACHECK_CACHE='C:\Données\cache' SHIM_DRIVER=$KIT/lavapipe/lib/libvulkan_lvp.so
unset VULKAN_SDK VK_DRIVER_FILES VK_ICD_FILENAMES
# Wine hands Vulkan to this machine's loader, so the driver is chosen on this side.
mkdir "$WORK/loader"
ln -s "$KIT/lavapipe/lib/libvulkan.so.1" "$WORK/loader"
export LD_LIBRARY_PATH=$WORK/loader XDG_DATA_DIRS=$KIT/lavapipe/share
faulty=$(faulty_lavapipe cc)
mkdir -p "$WORK/faulty/vulkan/icd.d"
sed "s|\./|$WORK/|" "$faulty" >"$WORK/faulty/vulkan/icd.d/shim.json"

system=$WINEPREFIX/drive_c/windows/system32
mkdir "$WINEPREFIX"
# It stays for as long as the tests, and does not start again for each.
wineserver --persistent
trap 'wineserver --kill' EXIT
wineboot --init >/dev/null 2>&1
ln -sfn "$WORK/d" "$WINEPREFIX/dosdevices/d:"
wine reg add 'HKCU\Software\Wine' /v Version /d win10 /f >/dev/null
# Wine 8 lacks this DLL, from which Rust's standard library takes one function.
printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$WORK/forward.def"
x86_64-w64-mingw32-gcc -shared -nostdlib -Wl,--entry=0 -o "$system/bcryptprimitives.dll" "$WORK/forward.def"
x86_64-w64-mingw32-gcc -Wall -Werror -o "$tools/dxc.exe" "$here/tool.c"
faulty_dxc='dxc=D:\Mes outils é\dxc.exe'

# Counts the processes that were started from this name, in this Wine alone.
running() {
    local pid count=0
    for pid in $(pgrep --full "$1"); do
        if grep -qszxF "WINEPREFIX=$WINEPREFIX" "/proc/$pid/environ"; then count=$((count + 1)); fi
    done
    echo "$count"
}

# until_running COUNT NAME
until_running() {
    local deadline=$((SECONDS + 30 * patience))
    until (($(running "$2") == $1)); do
        ((SECONDS < deadline)) || fail "$(running "$2") of $2 are running, and not $1"
        sleep 0.2
    done
}

setup_installs_slangc_and_microsofts_dxc() {
    WINEPATH="$(on_z "$KIT/python");$(on_z "$KIT/python/Library/bin")" PIP_NO_INDEX=1 PIP_FIND_LINKS=$(on_z "$KIT/wheels") \
    PYTHONPATH=$(on_z "$KIT"/python/Lib/ensurepip/_bundled/pip-*.whl) XDG_DATA_DIRS=/nowhere exits 0 setup
    says 'Vulkan SDK, which was not found' 'No Vulkan device here' lvp_icd.x86_64.json
    mkdir Bin
    cp "$tools/dxc.exe" Bin/glslangValidator.exe
    VULKAN_SDK=. exits 0 doctor
    says llvmpipe ' 1.9.2602.' 'tool chain' 'VULKAN_SDK   D:' glslangValidator.exe
}

smoke_passes_and_its_pack_gives_the_same_verdicts() {
    exits 0 run --suite smoke --allow-missing-compilers --out 'C:\Données\résultats'
    says 'warn luma-only' 'glslang is not installed' 'Everything is as expected'
    verdicts "$WINEPREFIX/drive_c/Données/résultats" >"$WORK/smoke.verdicts"
    exits 0 pack --suite smoke -t '/(dxc|slangc)[+/]' --out smoke.pack
    exits 0 run smoke.pack --out packed
    diff "$WORK/smoke.verdicts" <(verdicts packed)
    cp smoke.pack "$WORK"
}

check_cures_a_shader_and_repro_builds() {
    cp -r "$here/../shaders" 'mes shaders'
    printf '// caf\xe9\r\n' >>'mes shaders/include/bindings.hlsli'
    local flags=(--ycbcr 0:1 --with dxc -- -T ps_6_0 -E PSMain -I 'mes shaders\include')
    exits 1 lint 'mes shaders\player.hlsl' "${flags[@]}"
    says 'mes shaders\include\bindings.hlsli:13:19: error' 12204
    exits 1 check 'mes shaders\player.hlsl' --size 16x16 "${flags[@]}"
    says 'FAIL luma-only' 'renders right' 'git apply'
    exits 0 repro chromacheck-results "$(verdicts chromacheck-results | cut -d ' ' -f 1)" --no-shrink --out 'bogue é'
    cd 'bogue é'
    x86_64-w64-mingw32-gcc -std=c11 -Wall -Wextra -Werror -idirafter "$KIT/lavapipe/include" -o repro.exe repro.c \
        "$system/vulkan-1.dll"
    if wine repro.exe >printed; then fail 'the reproducer passes'; fi
    says 'pixels are outside what the specification permits'
    cd ..
}

an_invalid_module_is_caught_without_the_sdk() {
    # OriginUpperLeft becomes OriginLowerLeft, which only Vulkan's own rules forbid.
    python3 - "$here/../../harness/engine/src/executor/control.spv" <<'END'
import re, sys
module = open(sys.argv[1], "rb").read()
open("lower.spv", "wb").write(re.sub(rb"(\x10\0\x03\0....)\x07", lambda found: found[1] + b"\x08", module, count=1))
END
    exits 2 check lower.spv
    says OriginLowerLeft-04653
}

a_drivers_crash_costs_one_test() {
    SHIM_FAULTS=crash XDG_DATA_DIRS=$WORK/faulty exits 1 run "$(on_z "$here/two-models.yaml")"
    says 'the driver crashed' '2 tests: 1 pass, 1 crash'
}

a_drivers_hang_times_out() {
    SHIM_FAULTS=waits XDG_DATA_DIRS=$WORK/faulty exits 1 run "$(on_z "$here/two-models.yaml")" -t bt2020 --timeout $((15 * patience))
    says 'the driver hung' '1 timeout'
}

an_elevated_run_never_tests_another_driver_than_the_named_one() {
    exits 2 run "$(on_z "$here/two-models.yaml")" --driver "$(on_z "$faulty")"
    says 'in an elevated process'
}

a_compilers_hresult_is_a_refusal_and_its_exception_a_crash() {
    TOOL_FAULT=refuses exits 2 lint "$(on_z "$here/../shaders/blit.hlsl")" --compiler "$faulty_dxc" --with dxc
    says 'it does not compile' 'not today'
    TOOL_FAULT=crashes exits 1 run "$(on_z "$here/two-models.yaml")" --compiler "$faulty_dxc"
    says '0xc0000005 (access violation)' '2 crash'
}

no_descendant_outlives_a_time_out_or_a_killed_parent() {
    cp "$tools/dxc.exe" sleeper.exe
    local run=(run "$(on_z "$here/two-models.yaml")" --compiler dxc=sleeper.exe)
    TOOL_FAULT=hangs exits 1 "${run[@]}" --timeout $((15 * patience))
    says '2 timeout'
    until_running 0 '\\sleeper\.exe'
    TOOL_FAULT=hangs wine "$program" "${run[@]}" &
    until_running 2 '\\sleeper\.exe'
    kill -KILL $!
    until_running 0 '\\sleeper\.exe'
}

diagnose_names_the_fault_of_a_screenshot() {
    exits 1 diagnose "$(on_z "$here/../../docs/images/faults/luma-only.png")" \
        --good "$(on_z "$here/../../docs/images/faults/correct.png")" --out 'capture é'
    says 'FAIL luma-only'
    test -s 'capture é/index.html'
}

# Wine's Vulkan loads no layers, so nothing can be recorded.
the_layer_of_watch_loads_as_a_dll() {
    exits 2 watch -- "$(on_z "$tools/dxc.exe")" --version
    says 1.2.3.4 'The layer met no Vulkan device'
    wine "$(on_z "$KIT/python/python.exe")" -c 'import ctypes, sys
ctypes.WinDLL(sys.argv[1]).vkNegotiateLoaderLayerInterfaceVersion' "$(on_z "$PWD")\\chromacheck-results\\layer\\chromacheck_watch.dll" \
        </dev/null 2>&1 | cat
}

try setup_installs_slangc_and_microsofts_dxc
start a_drivers_hang_times_out
start no_descendant_outlives_a_time_out_or_a_killed_parent
try smoke_passes_and_its_pack_gives_the_same_verdicts
try check_cures_a_shader_and_repro_builds
try an_invalid_module_is_caught_without_the_sdk
try a_drivers_crash_costs_one_test
try an_elevated_run_never_tests_another_driver_than_the_named_one
try a_compilers_hresult_is_a_refusal_and_its_exception_a_crash
try diagnose_names_the_fault_of_a_screenshot
try the_layer_of_watch_loads_as_a_dll
chromacheck pack "$(on_z "$here/two-models.yaml")" --out "$(on_z "$WORK/two-models.pack")" >/dev/null 2>&1 || true
report 'Windows, under Wine'
