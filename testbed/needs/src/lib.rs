//! Declares a test that needs other programs. Write this in place of `#[test]`:
//!
//! ```text
//! #[needs::test("git", "helm")]
//! fn a_chart_is_rendered_at_both_commits() { … }
//! ```
//!
//! Where Helm is missing, `cargo test` prints `ignored, needs helm`. Rust's test harness cannot skip
//! a test once it has started, so the build script looks for the programs before the tests are compiled.

use proc_macro::TokenStream;

#[proc_macro_attribute]
pub fn test(programs: TokenStream, function: TokenStream) -> TokenStream {
    let programs = programs.to_string();
    let mut missing = Vec::new();
    for program in programs.split_terminator(',').map(|quoted| quoted.trim().trim_matches('"')) {
        let is_among = |names: &str| names.split_whitespace().any(|name| name == program);
        if is_among(env!("MISSING_PROGRAMS")) {
            missing.push(program);
        } else {
            assert!(is_among(env!("INSTALLED_PROGRAMS")), "add {program:?} to testbed/needs/programs.txt");
        }
    }
    let attributes = if missing.is_empty() {
        "#[test]".to_owned()
    } else {
        format!("#[test] #[ignore = \"needs {}\"]", missing.join(" and "))
    };
    let attributes: TokenStream = attributes.parse().expect("the attributes are valid Rust");
    attributes.into_iter().chain(function).collect()
}
