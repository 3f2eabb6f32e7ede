//! The exit codes that Windows gives a process that it ends. Elsewhere no code is this large.

pub const NO_MEMORY: u32 = 0xc000_0017;
pub const COMMITMENT_LIMIT: u32 = 0xc000_012d;
pub const CONTROL_C_EXIT: u32 = 0xc000_013a;

const FAILURES_TO_START: [(u32, &str); 4] = [
    (0xc000_007b, "a DLL is for another processor"),
    (0xc000_0135, "a DLL is missing"),
    (0xc000_0139, "a DLL lacks a function"),
    (0xc000_0142, "a DLL failed to start"),
];

const CRASHES: [(u32, &str); 8] = [
    (0x8000_0003, "breakpoint"),
    (0xc000_0005, "access violation"),
    (0xc000_001d, "illegal instruction"),
    (0xc000_0094, "division by zero"),
    (0xc000_00fd, "stack overflow"),
    (0xc000_0374, "heap corruption"),
    (0xc000_0409, "abort, or a failed check"),
    (0xe06d_7363, "uncaught C++ exception"),
];

pub fn meaning(code: u32) -> Option<&'static str> {
    FAILURES_TO_START.iter().chain(&CRASHES).find(|(known, _)| *known == code).map(|(_, meaning)| *meaning)
}

pub fn is_failure_to_start(code: u32) -> bool {
    FAILURES_TO_START.iter().any(|(known, _)| *known == code)
}

/// Whether a program chose it, as `dxc.exe` does `E_FAIL`. The lowest codes that start with 8 are exceptions.
pub fn is_failed_hresult(code: u32) -> bool {
    (0x8000_4000..0x9000_0000).contains(&code)
}
