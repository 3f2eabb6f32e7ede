//! Outlives a crash, by leaving the thread that crashed asleep in its signal handler for good.

use serde::{Deserialize, Serialize};

/// The instruction that crashed, in terms that hold from one process to the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CrashSite {
    library: String,
    offset: usize,
}

/// Whether [`park_on_crash`] can outlive a crash on this platform. Elsewhere the process dies of it.
pub const CAN_PARK: bool = cfg!(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")));

/// Runs `work`, and gives the site if it ends in SIGSEGV. The process is damaged from then on: locks may be held, and
/// memory overwritten.
///
/// # Safety
///
/// Calls must not overlap. `work` runs on another thread while this one waits, so it must use nothing that is tied to a
/// thread. It must crash only within a foreign call, at which all that it borrows is in a valid state.
pub unsafe fn park_on_crash<T>(work: impl FnOnce() -> T) -> Result<T, CrashSite> {
    #[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
    // SAFETY: the caller's promises are passed on.
    return unsafe { linux::park_on_crash(work) };
    #[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
    Ok(work())
}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod linux {
    use std::cell::Cell;
    use std::ffi::{CStr, c_void};
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
    use std::thread::{self, Builder};
    use std::time::Duration;

    use super::CrashSite;

    /// That of a main thread, on which a driver's compiler would otherwise run.
    const STACK_BYTES: usize = 8 << 20;

    static HAS_CRASHED: AtomicBool = AtomicBool::new(false);
    static INSTRUCTION: AtomicUsize = AtomicUsize::new(0);
    thread_local! { static MAY_BE_PARKED: Cell<bool> = const { Cell::new(false) }; }

    struct Lent<T>(T);

    // SAFETY: the thread that lends a value does not touch it until the other has ended or is parked for good.
    unsafe impl<T> Send for Lent<T> {}

    impl<T> Lent<T> {
        fn take(self) -> T {
            self.0
        }
    }

    pub unsafe fn park_on_crash<T>(work: impl FnOnce() -> T) -> Result<T, CrashSite> {
        // SAFETY: all zeros is a valid `sigaction`, and the handler makes only calls that are allowed in one.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = park as extern "C" fn(_, _, _) as libc::sighandler_t;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(libc::SIGSEGV, &action, std::ptr::null_mut());
        }
        let work = Lent(work);
        let lent = move || {
            MAY_BE_PARKED.set(true);
            Lent(work.take()())
        };
        // SAFETY: this returns only once the thread has ended or will never run again, so its borrows end in time.
        let thread = unsafe { Builder::new().stack_size(STACK_BYTES).spawn_unchecked(lent) }.expect("a thread starts");
        while !thread.is_finished() {
            if HAS_CRASHED.swap(false, SeqCst) {
                return Err(site_of(INSTRUCTION.load(SeqCst)));
            }
            thread::sleep(Duration::from_micros(200));
        }
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).take())
    }

    extern "C" fn park(signal: i32, _: *mut libc::siginfo_t, context: *mut c_void) {
        // A crash on a thread of the driver's own would leave `work` running, so that one ends the process.
        if !MAY_BE_PARKED.get() {
            // SAFETY: neither takes a pointer.
            unsafe { _ = (libc::signal(signal, libc::SIG_DFL), libc::raise(signal)) };
            return;
        }
        // SAFETY: under `SA_SIGINFO`, the third argument is the interrupted thread's context.
        let registers = unsafe { &(*context.cast::<libc::ucontext_t>()).uc_mcontext };
        #[cfg(target_arch = "x86_64")]
        INSTRUCTION.store(registers.gregs[libc::REG_RIP as usize] as usize, SeqCst);
        #[cfg(target_arch = "aarch64")]
        INSTRUCTION.store(registers.pc as usize, SeqCst);
        HAS_CRASHED.store(true, SeqCst);
        loop {
            // SAFETY: it takes no arguments.
            unsafe { libc::pause() };
        }
    }

    fn site_of(instruction: usize) -> CrashSite {
        // SAFETY: all zeros is a valid `Dl_info`. `dladdr` only compares the address, and gives a name if it succeeds.
        unsafe {
            let mut info: libc::Dl_info = std::mem::zeroed();
            let is_found = libc::dladdr(instruction as *const c_void, &mut info) != 0;
            let library =
                if is_found { CStr::from_ptr(info.dli_fname).to_string_lossy().into() } else { String::new() };
            CrashSite { library, offset: instruction.wrapping_sub(info.dli_fbase.addr()) }
        }
    }
}
