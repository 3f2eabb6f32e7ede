//! Memory that EGL can import.

use std::fs::File;
use std::io;

/// A real dma-buf where the kernel makes them of ordinary memory, and else a memfd, which only llvmpipe takes.
#[cfg(target_os = "linux")]
pub fn holding(bytes: &[u8]) -> io::Result<File> {
    use std::io::Write;
    use std::os::fd::{AsRawFd, FromRawFd};

    /// `struct udmabuf_create`.
    #[repr(C)]
    struct Create {
        memfd: u32,
        flags: u32,
        offset: u64,
        size: u64,
    }
    const UDMABUF_CREATE: libc::Ioctl = 0x4018_7542;
    const UDMABUF_FLAGS_CLOEXEC: u32 = 1;
    /// udmabuf takes whole pages, and none is larger than this.
    const PAGE: u64 = 1 << 16;

    let checked = |result: i32| if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) };
    // SAFETY: the name is a C string, and the new descriptor has no other owner.
    let mut memory = unsafe {
        File::from_raw_fd(checked(libc::memfd_create(c"frame".as_ptr(), libc::MFD_CLOEXEC | libc::MFD_ALLOW_SEALING))?)
    };
    let size = (bytes.len() as u64).next_multiple_of(PAGE);
    memory.set_len(size)?;
    memory.write_all(bytes)?;
    let Ok(udmabuf) = File::options().read(true).write(true).open("/dev/udmabuf") else { return Ok(memory) };
    let create = Create { memfd: memory.as_raw_fd() as u32, flags: UDMABUF_FLAGS_CLOEXEC, offset: 0, size };
    // SAFETY: both descriptors are open, the request takes a `Create`, and it returns a descriptor with no other owner.
    unsafe {
        checked(libc::fcntl(memory.as_raw_fd(), libc::F_ADD_SEALS, libc::F_SEAL_SHRINK))?;
        Ok(File::from_raw_fd(checked(libc::ioctl(udmabuf.as_raw_fd(), UDMABUF_CREATE, &create))?))
    }
}

#[cfg(target_os = "linux")]
pub fn descriptor(file: &File) -> usize {
    std::os::fd::AsRawFd::as_raw_fd(file) as usize
}

#[cfg(not(target_os = "linux"))]
pub fn holding(_: &[u8]) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(not(target_os = "linux"))]
pub fn descriptor(_: &File) -> usize {
    unreachable!("only Linux has dma-bufs")
}
