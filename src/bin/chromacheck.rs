//! The `chromacheck` executable.

fn main() -> std::process::ExitCode {
    chromacheck::main()
}
