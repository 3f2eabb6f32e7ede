//! The socket between a supervisor and its worker, and the length-prefixed messages on it.
//!
//! It is neither of the worker's output streams, so nothing that a library prints can reach it.

use serde::Serialize;

pub use platform::{Offer, Socket, connect};

pub const HEADER_BYTES: usize = size_of::<u64>();

/// Appends `message`, after its length.
pub fn append_frame(buffer: &mut Vec<u8>, message: &impl Serialize) {
    let start = buffer.len();
    buffer.extend([0; HEADER_BYTES]);
    *buffer = postcard::to_extend(message, std::mem::take(buffer)).expect("messages are plain data");
    let length = (buffer.len() - start - HEADER_BYTES) as u64;
    buffer[start..][..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
}

/// The first message in `buffer`, once all of it is there.
pub fn first_frame(buffer: &[u8]) -> Option<&[u8]> {
    let (header, rest) = buffer.split_first_chunk()?;
    rest.get(..usize::try_from(u64::from_le_bytes(*header)).ok()?)
}

#[cfg(unix)]
mod platform {
    use std::fs::File;
    use std::io;
    use std::os::fd::{AsFd, AsRawFd, OwnedFd};
    use std::process::{Child, Command};

    pub use std::os::unix::net::UnixStream as Socket;

    /// One end of a socket pair. The other is the worker's standard input.
    pub struct Offer(Socket);

    impl Offer {
        pub fn to(command: &mut Command) -> io::Result<Self> {
            let (ours, theirs) = Socket::pair()?;
            command.stdin(OwnedFd::from(theirs));
            Ok(Self(ours))
        }

        pub fn accept(self, _: &mut Child) -> io::Result<Socket> {
            Ok(self.0)
        }
    }

    pub fn connect() -> io::Result<Socket> {
        let socket = Socket::from(io::stdin().as_fd().try_clone_to_owned()?);
        socket.local_addr()?;
        // A program that a driver starts must not inherit the socket, and so hide this process's death.
        let null = File::open("/dev/null")?;
        // SAFETY: both descriptors are open, and nothing in a worker reads standard input.
        unsafe { libc::dup2(null.as_raw_fd(), libc::STDIN_FILENO) };
        #[cfg(not(target_os = "linux"))]
        std::thread::spawn(|| {
            while std::os::unix::process::parent_id() != 1 {
                std::thread::sleep(std::time::Duration::from_millis(500));
            }
            std::process::abort()
        });
        Ok(socket)
    }
}

#[cfg(windows)]
mod platform {
    use std::io::{self, Read, Write};
    use std::net::{Ipv4Addr, TcpListener};
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    pub use std::net::TcpStream as Socket;

    /// A loopback port. The worker reads its number, and a secret to authenticate with, from standard input.
    pub struct Offer(TcpListener);

    impl Offer {
        pub fn to(command: &mut Command) -> io::Result<Self> {
            command.stdin(Stdio::piped());
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map(Self)
        }

        pub fn accept(self, child: &mut Child) -> io::Result<Socket> {
            use std::hash::BuildHasher;
            let secret = std::hash::RandomState::new().hash_one(child.id()).to_le_bytes();
            let stdin = child.stdin.as_mut().expect("`to` piped it");
            stdin.write_all(&self.0.local_addr()?.port().to_le_bytes())?;
            stdin.write_all(&secret)?;
            self.0.set_nonblocking(true)?;
            while child.try_wait()?.is_none() {
                let Ok((mut socket, _)) = self.0.accept() else {
                    std::thread::sleep(Duration::from_millis(1));
                    continue;
                };
                socket.set_nonblocking(false)?;
                socket.set_nodelay(true)?;
                socket.set_read_timeout(Some(Duration::from_secs(5)))?;
                let mut proof = [0; 8];
                if socket.read_exact(&mut proof).is_ok() && proof == secret {
                    return Ok(socket);
                }
            }
            Err(io::Error::other("the worker ended before it connected"))
        }
    }

    pub fn connect() -> io::Result<Socket> {
        let mut offer = [0; 10];
        io::stdin().read_exact(&mut offer)?;
        let mut socket = Socket::connect((Ipv4Addr::LOCALHOST, u16::from_le_bytes([offer[0], offer[1]])))?;
        socket.set_nodelay(true)?;
        socket.write_all(&offer[2..])?;
        // The supervisor holds standard input open for as long as it lives.
        std::thread::spawn(|| {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            std::process::abort()
        });
        Ok(socket)
    }
}
