fn main() -> std::process::ExitCode {
    chromacheck::main()
}
