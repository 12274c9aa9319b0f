fn main() -> std::process::ExitCode {
    fxrun::cli::main()
}
