//! The allocator. It makes room for pictures quickly, and gives a failed allocation an exit code of its own: left alone
//! that aborts, just as a driver's failed assertion does.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use super::cleanup::shut_down;
use super::trouble::OUT_OF_MEMORY_CODE;

/// As for any other work that could not be carried out.
const SUPERVISOR_CODE: i32 = 2;

static IS_WORKER: AtomicBool = AtomicBool::new(false);

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

// SAFETY: each method is the system allocator's, except that the process ends where that gives null.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.realloc(block, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

fn granted(block: *mut u8, bytes: usize) -> *mut u8 {
    if block.is_null() {
        refused(bytes)
    }
    #[cfg(target_os = "linux")]
    prefer_huge_pages(block, bytes);
    block
}

/// Filling a new picture in small pages takes longer in faults than in work. The kernel may ignore the advice.
#[cfg(target_os = "linux")]
#[inline]
fn prefer_huge_pages(block: *mut u8, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    const PAGE: usize = 4 << 10;
    if bytes >= 2 * HUGE_PAGE {
        // Advice on a part of a mapping would split it, and `realloc` could then no longer move it whole.
        let before = block.addr() % PAGE;
        // SAFETY: these are the pages that hold the block, and the advice changes no contents.
        unsafe { libc::madvise(block.wrapping_sub(before).cast(), before + bytes, libc::MADV_HUGEPAGE) };
    }
}

/// Has the C library keep freed pictures of up to 1920x1080 for the next draw. The kernel would zero each anew.
pub(crate) fn reuse_pictures() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (option, bytes) in [(libc::M_MMAP_THRESHOLD, 32 << 20), (libc::M_TRIM_THRESHOLD, 128 << 20)] {
        // SAFETY: it takes no pointers, and holds the allocator's lock.
        unsafe { libc::mallopt(option, bytes) };
    }
}

#[cold]
fn refused(bytes: usize) -> ! {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    if IS_WORKER.load(SeqCst) {
        exit_at_once(OUT_OF_MEMORY_CODE);
    }
    if !IS_ENDING.swap(true, SeqCst) {
        _ = writeln!(std::io::stderr(), "error: chromacheck ran out of memory: an allocation of {bytes} bytes failed");
        shut_down(SUPERVISOR_CODE);
    }
    // Either another thread is cleaning up, or this one was, and failed again.
    std::thread::sleep(Duration::from_secs(3));
    exit_at_once(SUPERVISOR_CODE)
}

/// Runs no exit handlers, since a library's may need memory too.
fn exit_at_once(code: i32) -> ! {
    // SAFETY: it takes no pointers, and may be called in a signal handler.
    unsafe { libc::_exit(code) }
}

/// Makes this process report a lack of memory to its supervisor, whether our code or a library's meets it.
pub(crate) fn report_to_supervisor() {
    IS_WORKER.store(true, SeqCst);
    #[cfg(unix)]
    for signal in [libc::SIGABRT, libc::SIGSEGV] {
        // SAFETY: all zeros is a valid `sigaction`, and the handler makes only calls that are allowed in one.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = on_fatal_signal as extern "C" fn(i32) as libc::sighandler_t;
            action.sa_flags = libc::SA_RESETHAND | libc::SA_ONSTACK;
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

/// When `malloc` fails, C++ aborts and much C follows the null pointer. The thread's `errno` still says why, but it
/// may be left from a refusal that was coped with long ago. So it counts only if memory is short even now.
#[cfg(unix)]
extern "C" fn on_fatal_signal(signal: i32) {
    if std::io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM) && is_short_of_memory() {
        exit_at_once(OUT_OF_MEMORY_CODE);
    }
    // SAFETY: it takes no pointers. The default action is back, and ends the process when this handler returns.
    unsafe { libc::raise(signal) };
}

/// Whether the system refuses a block as large as the largest picture. The block is never touched, and so costs nothing.
#[cfg(unix)]
fn is_short_of_memory() -> bool {
    let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: a new mapping overlaps nothing. It is a bare system call, which takes no lock that the thread may hold.
    unsafe { libc::mmap(std::ptr::null_mut(), 1 << 30, access, kind, -1, 0) == libc::MAP_FAILED }
}
