fn main() -> std::process::ExitCode {
    shadelab::cli::main()
}
