//! `make demo`.

use std::fs;

use cluster_lifecycle_engine::judge::RULES;
use testbed::demo;
use testbed::files::in_project;
use testbed::folder::Folder;

/// What the demo prints for a pool that is ahead of `prod`, with this settings file and objects file.
fn own_request(request: Option<&str>, settings: &str, objects: &[u8]) -> Result<String, String> {
    let folder = Folder::new();
    let example = || in_project("test_data/nodepool-ahead.json");
    let request = request.map_or_else(example, |text| folder.write("review.json", text));
    let (settings, objects) =
        (folder.write("settings.yaml", settings), folder.write("objects.yaml", objects));
    let mut out = Vec::new();
    demo::own_request(&mut out, &request, Some(&settings), Some(&objects))
        .map_err(|error| format!("{error:#}"))?;
    Ok(String::from_utf8(out).unwrap())
}

#[test]
fn every_rule_speaks() {
    let mut out = Vec::new();
    demo::examples(&mut out).unwrap();
    let out = String::from_utf8(out).unwrap();
    assert!(RULES.iter().all(|rule| out.contains(&format!("[{}] ", rule.id))), "{out}");
}

#[test]
fn lookups_are_answered_from_the_objects_file_in_any_encoding() {
    let cluster = fs::read_to_string(in_project("test_data/hostedcluster.yaml")).unwrap();
    let out = own_request(None, "", cluster.as_bytes()).unwrap();
    assert!(out.contains("denied the request: [pool-version-skew] "), "{out}");
    let utf16: Vec<_> = format!("\u{feff}{cluster}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(own_request(None, "", &utf16).unwrap(), out);
}

#[test]
fn a_bad_file_is_named_with_the_cause() {
    for (error, expected) in [
        (own_request(Some("{"), "", b""), "review.json is not valid YAML or JSON: "),
        (own_request(Some("kind: NodePool"), "", b""), "review.json is not an AdmissionReview"),
        (own_request(None, "rules: 7", b""), "settings.yaml: rules takes a map"),
        (own_request(None, "", b"just text"), "objects.yaml: object 1 has no apiVersion"),
    ] {
        assert!(error.as_ref().unwrap_err().contains(expected), "{error:?}");
    }
}
