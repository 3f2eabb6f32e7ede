//! Keeps a program away from the user's desktop.

use std::path::Path;
use std::process::Command;

/// They lead to the desktop, or tell a toolkit which kind it is.
const OF_THE_DESKTOP: [&str; 16] = [
    "DISPLAY",
    "XAUTHORITY",
    "WAYLAND_DISPLAY",
    "WAYLAND_SOCKET",
    "SESSION_MANAGER",
    "XDG_CURRENT_DESKTOP",
    "XDG_SESSION_TYPE",
    "AT_SPI_BUS_ADDRESS",
    "EGL_PLATFORM",
    "GDK_BACKEND",
    "QT_QPA_PLATFORM",
    "SDL_VIDEODRIVER",
    "SDL_VIDEO_DRIVER",
    "GST_GL_WINDOW",
    "MOZ_ENABLE_WAYLAND",
    "ELECTRON_OZONE_PLATFORM_HINT",
];

/// `folder` is private, and is removed with whatever the program leaves in it.
pub fn isolate<'a>(program: &'a mut Command, folder: &Path) -> &'a mut Command {
    OF_THE_DESKTOP.iter().for_each(|variable| _ = program.env_remove(variable));
    // With their variables unset, Wayland and D-Bus still look in the runtime folder, and D-Bus may start a bus.
    program.env("XDG_RUNTIME_DIR", folder).env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env("TMPDIR", folder);
    // That hides the sound server too, and SDL does not start without one.
    program.env("SDL_AUDIODRIVER", "dummy").env("SDL_AUDIO_DRIVER", "dummy");
    // With the user's profile, Chromium would hand the clip to the browser that they have open.
    program.env("CHROME_CONFIG_HOME", folder)
}
