"""Downloads packages and unpacks them into an empty folder. `chromacheck setup` does the locking and the renaming.

It needs pip, apt for what comes from Debian, and Cargo for a crate. No code from a package is run, apart from the conda
client's and a crate's build scripts.
"""

import asyncio
import hashlib
import importlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path, PurePosixPath
from typing import Any

CONDA_CLIENT = ("py-rattler==0.30.0", "01f325df4a174af9f7ebdc286f2c8dcda71f9719d2c3a96c8d6768aa76714a6d")
CHANNEL = os.environ.get("CHROMACHECK_CONDA_CHANNEL", "conda-forge")
DEBIAN_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
LINUX_TAGS = ["manylinux2014_x86_64", "manylinux_2_27_x86_64", "manylinux_2_28_x86_64", "manylinux_2_34_x86_64"]
PLATFORMS = ["win_amd64"] if os.name == "nt" else LINUX_TAGS
DEBIAN_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
# These guard the user's Python environment, which a download does not touch. pip's index and proxy still apply.
NO_PIP_POLICY = {f"PIP_REQUIRE_{name}": "0" for name in ("VIRTUALENV", "VENV", "HASHES")}
NO_PIP_POLICY["PIP_CONSTRAINT"] = os.devnull
# How apt reaches its mirrors: proxies, certificates, sources, logins and transports.
APT_ACCESS = ["Acquire", "Binary::apt-get::Acquire", "Dir::Etc", "Dir::Bin"]
# Debian's build does not know its own revision, so the script answers that with the package's version.
SPIRV_CROSS_SCRIPT = """#!/bin/sh
[ "$*" = --revision ] && echo "SPIRV-Cross {version}" && exit
script=$(command -p readlink -f "$0")
runtime=${{script%/*}}/../runtime
exec "$runtime/ld-linux-x86-64.so.2" --library-path "$runtime" "$runtime/spirv-cross" "$@"
"""


def say(text: str) -> None:
    print(f"  {text}", file=sys.stderr, flush=True)


def verify(file: Path, sha256: str) -> None:
    found = hashlib.sha256(file.read_bytes()).hexdigest()
    if found != sha256:
        raise RuntimeError(f"{file.name} has sha256 {found}, but {sha256} is pinned")


def download_wheel(work: Path, requirement: str, sha256: str) -> zipfile.ZipFile:
    say(f"downloading {requirement} from PyPI")
    folder = Path(tempfile.mkdtemp(dir=work))
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-deps"]
    target = ["--only-binary=:all:", "--python-version=3.11", *(f"--platform={name}" for name in PLATFORMS)]
    command = [*pip, *target, "--dest", str(folder), requirement]
    if subprocess.run(command, env=os.environ | NO_PIP_POLICY, stdout=sys.stderr, check=False).returncode:
        raise RuntimeError(f"pip could not download {requirement}")
    (file,) = folder.iterdir()
    verify(file, sha256)
    return zipfile.ZipFile(file)


def wheel(work: Path, into: str, requirement: str, sha256: str, *patterns: str) -> None:
    """Takes the files that match, without their folders."""
    with download_wheel(work, requirement, sha256) as archive:
        members = [name for name in archive.namelist() if any(PurePosixPath(name).match(glob) for glob in patterns)]
        if not members:
            raise RuntimeError(f"{requirement} holds no {patterns[0]}")
        for member in members:
            file = Path(into, PurePosixPath(member).name)
            file.write_bytes(archive.read(member))
            file.chmod(0o755)


def conda_client(work: Path) -> Any:
    if "rattler" not in sys.modules:
        download_wheel(work, *CONDA_CLIENT).extractall(work / "client")
        sys.path.insert(0, str(work / "client"))
    return importlib.import_module("rattler")


def solve(work: Path, *specs: str) -> str:
    """The lock of an environment: a line of `SHA256 SUBDIR/FILE` for each package."""
    rattler = conda_client(work)
    say(f"resolving {' '.join(specs)}")
    gateway = rattler.Gateway(cache_dir=work / "index")
    machine = rattler.VirtualPackage.detect()
    records = asyncio.run(rattler.solve([CHANNEL], specs, gateway=gateway, virtual_packages=machine))
    records.sort(key=lambda record: record.file_name)
    return "".join(f"{record.sha256.hex()} {record.subdir}/{record.file_name}\n" for record in records)


def conda_locked(work: Path, into: str, lock: str) -> None:
    rattler = conda_client(work)
    streaming = importlib.import_module("rattler.package_streaming")
    client = rattler.Client.default_client()
    channel = rattler.Channel(CHANNEL).base_url.rstrip("/")
    packages = [line.split() for line in lock.splitlines()]

    async def download(slots: asyncio.Semaphore, sha256: str, path: str) -> Path:
        file = work / PurePosixPath(path).name
        async with slots:
            await streaming.download_to_path(client, f"{channel}/{path}", file)
        verify(file, sha256)
        return file

    async def unpack_all() -> None:
        slots = asyncio.Semaphore(6)
        downloads = [asyncio.create_task(download(slots, *package)) for package in packages]
        for number, pending in enumerate(downloads, 1):
            file = await pending
            say(f"[{number}/{len(packages)}] {file.name}")
            streaming.extract(file, work / "package")
            file.unlink()
            shutil.rmtree(work / "package/info")
            move_tree(work / "package", Path(into))
            shutil.rmtree(work / "package")

    asyncio.run(unpack_all())
    make_manifests_relative(Path(into))


def move_tree(source: Path, target: Path) -> None:
    for entry in source.iterdir():
        if entry.is_dir() and not entry.is_symlink() and (target / entry.name).is_dir():
            move_tree(entry, target / entry.name)
        else:
            entry.replace(target / entry.name)


def make_manifests_relative(prefix: Path) -> None:
    """Conda would write the prefix into these. With a relative path the folder works wherever it is moved."""
    for file in prefix.glob("share/vulkan/*.d/*.json"):
        manifest = json.loads(file.read_bytes())
        entry = manifest.get("ICD") or manifest["layer"]
        entry["library_path"] = f"../../../lib/{PurePosixPath(entry['library_path']).name}"
        file.write_text(json.dumps(manifest, indent=2))


def conda(work: Path, into: str, *specs: str) -> None:
    conda_locked(work, into, solve(work, *specs))


def private_apt(work: Path, *inherited: str) -> list[str]:
    """Apt with package lists of its own, so that it needs no root. It checks Debian's signatures and hashes.

    Of this machine's settings it takes only `APT_ACCESS` and `inherited`, so none of its hooks runs.
    """
    for folder in ("lists/partial", "cache/archives/partial", "empty"):
        (work / folder).mkdir(parents=True)
    settings = subprocess.check_output(["apt-config", "dump", *APT_ACCESS, *inherited], text=True)
    (work / "apt.conf").write_text(f'{settings}Dir::Etc::Main "{os.devnull}";\nDir::Etc::Parts "{work}/empty";\n')
    apt = ["env", f"APT_CONFIG={work}/apt.conf", "apt-get", "-qq"]
    apt += ["-o", "APT::Sandbox::User=root", "-o", "Acquire::Languages=none"]
    return [*apt, "-o", f"Dir::State::Lists={work}/lists", "-o", f"Dir::Cache={work}/cache"]


def debian(work: Path, into: str, package: str, *files: str) -> None:
    elsewhere = (
        f"{package} comes from Debian, so this needs apt with Debian's own sources; Ubuntu's do not have it. "
        "Elsewhere, pass the vk_swiftshader_icd.json of any Chrome or Chromium to --driver"
    )
    if not (shutil.which("apt-get") and shutil.which("dpkg-deb")):
        raise RuntimeError(elsewhere)
    # The sources are this machine's, so its choice among them holds: another release's build may not load here.
    apt = private_apt(work, "APT::Default-Release")
    say(f"downloading {package} from Debian")
    subprocess.run([*apt, "update"], stdout=sys.stderr, check=True)
    if subprocess.run([*apt, "download", package], cwd=work, stdout=sys.stderr, check=False).returncode:
        raise RuntimeError(f"apt could not download it. {elsewhere}")
    (archive,) = work.glob("*.deb")
    say(f"unpacking {archive.name}")
    subprocess.run(["dpkg-deb", "-x", archive, work / "root"], check=True)
    for file in files:
        shutil.copy(work / "root" / file, into)


def debian_mirror() -> str:
    """The one that the user names, or else the one that this machine's apt takes Debian from."""
    ask = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    sources = subprocess.run(ask, capture_output=True, text=True, check=False).stdout.split()
    own = (uri for uri in sources if uri.rstrip("/").endswith(("/debian", "/debian.list")))
    mirror = os.environ.get("CHROMACHECK_DEBIAN_MIRROR") or next(own, None)
    if not mirror:
        raise RuntimeError("apt has no source of Debian here: set CHROMACHECK_DEBIAN_MIRROR to a mirror's address")
    return mirror


def apt_of(suites: list[str], work: Path, machine: str) -> list[str]:
    """Apt for these suites of Debian alone, which takes nothing to be installed."""
    if not DEBIAN_KEYRING.exists():
        raise RuntimeError("Debian's signatures cannot be checked: install debian-archive-keyring")
    arch = DEBIAN_ARCHITECTURES[machine]
    source = f"deb [arch={arch} signed-by={DEBIAN_KEYRING}] {debian_mirror()}"
    (work / "suites.list").write_text("".join(f"{source} {suite} main\n" for suite in suites))
    (work / "status").touch()
    apt = [*private_apt(work), "-o", f"Dir::State::status={work}/status", "-o", "Debug::NoLocking=true"]
    apt += ["-o", f"Dir::Etc::SourceList={work}/suites.list", "-o", f"Dir::Etc::SourceParts={work}/empty"]
    apt += ["-o", f"Dir::Etc::Preferences={os.devnull}", "-o", f"Dir::Etc::PreferencesParts={work}/empty"]
    apt += ["-o", f"APT::Architecture={arch}", "-o", f"APT::Architectures={arch}"]
    return apt


def download_from(suites: list[str], work: Path, machine: str, *packages: str) -> list[Path]:
    """With all that they depend on, down to the C library, since nothing of a suite is taken to be on this machine."""
    apt = apt_of(suites, work, machine)
    say(f"downloading {' and '.join(packages)} from Debian {suites[-1]}")
    for step in (["update"], ["install", "--yes", "--download-only", "--no-install-recommends", *packages]):
        if subprocess.run([*apt, *step], stdout=sys.stderr, check=False).returncode:
            raise RuntimeError("apt could not download them")
    return sorted(work.glob("cache/archives/*.deb"))


def sid(work: Path, into: str, machine: str, *packages: str) -> list[Path]:
    """Unpacks them as a root file system for `machine`, and returns their archives."""
    return unpack_debs(download_from(["sid"], work, machine, *packages), into)


def unpack_debs(archives: list[Path], into: str) -> list[Path]:
    say(f"unpacking {len(archives)} packages, {sum(file.stat().st_size for file in archives) / 1e6:.0f} MB")
    for archive in archives:
        subprocess.run(["dpkg-deb", "-x", archive, into], check=True)
    return archives


def mesa(work: Path, into: str, machine: str, intel_shim: str, *drivers: str) -> None:
    """Leaves every library in `lib`, a manifest for each of `drivers`, and Mesa's version in `VERSION`."""
    cc = shlex.split(os.environ.get("CC") or "cc")
    if missing := [program for program in ("apt-get", "dpkg-deb", cc[0]) if not shutil.which(program)]:
        raise RuntimeError(f"this needs {' and '.join(missing)}")
    archives = sid(work, str(work / "root"), machine, "mesa-vulkan-drivers", "mesa-drm-shim")
    lib = (work / f"root/usr/lib/{machine}-linux-gnu").rename(Path(into, "lib"))
    shutil.rmtree(lib / "gconv", ignore_errors=True)
    for library in lib.glob("libvulkan_*.so"):
        if library.stem.removeprefix("libvulkan_") not in drivers:
            library.unlink()
    for driver in drivers:
        manifest = json.loads((work / f"root/usr/share/vulkan/icd.d/{driver}_icd.json").read_bytes())
        manifest["ICD"]["library_path"] = f"./lib/libvulkan_{driver}.so"
        Path(into, f"{driver}_icd.json").write_text(json.dumps(manifest, indent=2))
    # The drivers' defaults, which they would look for under /usr.
    (work / "root/usr/share/drirc.d").rename(Path(into, "drirc.d"))
    build = [*cc, "-shared", "-fPIC", "-O1", "-x", "c", "-", "-o", str(lib / "libintel_noop_drm_shim.so")]
    subprocess.run(build, input=intel_shim, text=True, check=True)
    Path(into, "VERSION").write_text(version_of("mesa-vulkan-drivers", archives))


def gles(work: Path, into: str, machine: str) -> None:
    """Leaves every library in `lib`, the headers for reproducers in `include`, and the manifest of Mesa's EGL."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-deb")):
        raise RuntimeError("this needs apt-get and dpkg-deb")
    sid(work, str(work / "root"), machine, "libegl-mesa0", "libegl-dev", "libgles-dev")
    lib = (work / f"root/usr/lib/{machine}-linux-gnu").rename(Path(into, "lib"))
    shutil.rmtree(lib / "gconv", ignore_errors=True)
    shutil.copy(work / "root/usr/share/glvnd/egl_vendor.d/50_mesa.json", into)
    for api in ("EGL", "GLES2", "GLES3", "KHR"):
        shutil.copytree(work / "root/usr/include" / api, Path(into, "include", api))


def angle(work: Path, into: str) -> None:
    """Leaves ANGLE's libraries, and those that they load. Later builds of Chromium than bookworm's have only stubs."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-deb")):
        raise RuntimeError("this needs apt-get and dpkg-deb")
    apt = apt_of(["bookworm"], work, "x86_64")
    needed = ["libxnvctrl0", "libx11-6", "libxext6", "libxcb1", "libxau6", "libxdmcp6", "libbsd0", "libmd0"]
    say("downloading chromium-common from Debian bookworm")
    for step in (["update"], ["download", "chromium-common", *needed]):
        if subprocess.run([*apt, *step], cwd=work, stdout=sys.stderr, check=False).returncode:
            raise RuntimeError("apt could not download it")
    unpack_debs(sorted(work.glob("*.deb")), str(work / "root"))
    own = [work / "root/usr/lib/chromium" / name for name in ("libEGL.so", "libGLESv2.so", "libvulkan.so.1")]
    if not own[1].is_file() or b"GL_ANGLE_yuv_internal_format" not in own[1].read_bytes():
        raise RuntimeError("this build of chromium-common no longer holds ANGLE")
    for library in [*own, *work.glob("root/usr/lib/x86_64-linux-gnu/lib*.so.?")]:
        shutil.copy(library, into)


def version_of(package: str, archives: list[Path]) -> str:
    (archive,) = (archive for archive in archives if archive.name.startswith(f"{package}_"))
    return subprocess.check_output(["dpkg-deb", "--field", archive, "Version"], text=True)


def spirv_cross(work: Path, into: str, suite: str, pin: str = "") -> None:
    """Leaves the program in `bin`, the C library in `lib`, its headers in `include`, and the version in `VERSION`.

    The program may need a newer C library than this machine's, so a script starts it with the suite's own.
    """
    if not (shutil.which("apt-get") and shutil.which("dpkg-deb")):
        raise RuntimeError("this needs apt-get and dpkg-deb")
    names = ["spirv-cross", "libspirv-cross-c-shared0", "libspirv-cross-c-shared-dev"]
    packages = [f"{name}={pin}" if pin else name for name in names]
    archives = unpack_debs(download_from([suite], work, "x86_64", *packages), str(work / "root"))
    runtime = (work / "root/usr/lib/x86_64-linux-gnu").rename(Path(into, "runtime"))
    shutil.rmtree(runtime / "gconv", ignore_errors=True)
    for library in runtime.glob("libspirv-cross*.a"):
        library.unlink()
    for library in runtime.glob("libspirv-cross*"):
        library.rename(Path(into, "lib", library.name))
    (work / "root/usr/include").rename(Path(into, "include"))
    (work / "root/usr/bin/spirv-cross").rename(runtime / "spirv-cross")
    # Debian puts the date of the last tagged release first, and the SDK's version after a plus.
    version = version_of("spirv-cross", archives).split("+")[-1].split("-")[0]
    Path(into, "VERSION").write_text(f"{version}\n")
    script = Path(into, "bin/spirv-cross")
    script.parent.mkdir(exist_ok=True)
    script.write_text(SPIRV_CROSS_SCRIPT.format(version=version))
    script.chmod(0o755)


def crate(work: Path, into: str, name: str, version: str) -> None:
    """Builds a crate's program with the dependencies that it locks. Unoptimised, it builds several times sooner."""
    if not shutil.which("cargo"):
        raise RuntimeError("this needs Rust's cargo")
    say(f"building {name} {version} from crates.io, which takes about a minute")
    install = ["cargo", "install", "--quiet", "--locked", "--debug", "--no-track", "--target-dir", str(work / "target")]
    command = [*install, "--root", into, "--version", version, name]
    # With its assertions on it would behave unlike its users' builds: naga then writes names unasked.
    settings = {f"CARGO_PROFILE_DEV_{name}": "false" for name in ("DEBUG", "DEBUG_ASSERTIONS", "OVERFLOW_CHECKS")}
    settings["CARGO_INCREMENTAL"] = "0"
    if subprocess.run(command, env=os.environ | settings, stdout=sys.stderr, check=False).returncode:
        raise RuntimeError(f"cargo could not build {name}")


def main(action: str, *arguments: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        if action == "solve":
            print(solve(work, *arguments), end="")
        else:
            actions: dict[str, Any] = {"wheel": wheel, "conda": conda, "conda-locked": conda_locked, "debian": debian}
            actions |= {"mesa": mesa, "sid": sid, "spirv-cross": spirv_cross, "crate": crate}
            actions |= {"gles": gles, "angle": angle}
            actions[action](work, *arguments)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:  # noqa: BLE001 (the conda client's errors share no base class)
        sys.exit(f"  {error}")
    # The conda client's threads can abort an interpreter that is shutting down.
    sys.stdout.flush()
    os._exit(0)
