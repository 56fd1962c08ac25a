fn main() -> std::process::ExitCode {
    cluster_lifecycle_check::plan::command::main()
}
