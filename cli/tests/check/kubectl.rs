//! The checker reads a file as the real kubectl does, or refuses it.

use rayon::prelude::*;
use serde_json::Value;

use crate::project::Project;

/// Ways to write a value. `dedicated-host` quotes the host's ID if it is text, and says so if it is not.
const VALUES: [&str; 30] = [
    "h-1",
    "'h-2'",
    "\"h\\x2d3\"",
    "\"h\\\n    -4\"",
    "!!binary aC01",
    "!Ref h-6",
    "!!str 037",
    "! 037",
    "037",
    "08",
    "0x1F",
    "0o17",
    "0b11",
    "1_000",
    "1e3",
    "3.0",
    "1.2.3",
    "+.5",
    "1:30",
    "2024-01-31",
    "no",
    "On",
    "'no'",
    "~",
    "nULL",
    "*id",
    "&id h-7",
    "|-\n    h-8",
    "h-9 # h-10",
    "h-11\u{85}  tenancy: host",
];
const SPEC_ENDS: [&str; 8] = [
    "",
    "",
    "  <<: {hostID: h-12}\n",
    "  <<: [{tenancy: host}, {tenancy: default}]\n",
    "  '<<': {tenancy: host}\n",
    "  # \u{2028}  tenancy: host\n",
    "  # \r  tenancy: host\n",
    "  hostID: h-13\n",
];
const GROUPS: [&str; 4] = [
    "infrastructure.cluster.x-k8s.io/v1beta2",
    "infrastructure.cluster.x-k8s.io/v1beta2",
    "\"infrastructure.cluster.\\u0078-k8s.io/v1beta2\"",
    "!!binary aW5mcmFzdHJ1Y3R1cmUuY2x1c3Rlci54LWs4cy5pby92MWJldGEy",
];
const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n";

fn random_file(random: &mut fastrand::Rng) -> String {
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let machine = format!(
        "apiVersion: {}\nkind: AWSMachine\nmetadata: {{name: web, labels: {{a: &id h-0}}}}\nspec:\n  hostID: {}\n{}",
        pick(&GROUPS),
        pick(&VALUES),
        pick(&SPEC_ENDS)
    );
    match pick(&["plain", "plain", "items", "second", "after an end", "after JSON", "CRLF", "in a comment"]) {
        "items" => format!("{SECRET}items:\n- {}", machine.replace('\n', "\n  ")),
        "second" => format!("{SECRET}--- # next\n{machine}"),
        "after an end" => format!("{SECRET}...\r---\r{machine}"),
        "after JSON" => format!(
            r#"{{"apiVersion": "v1", "kind": "Secret", "metadata": {{"name": "a"}}}}{}{machine}"#,
            "\n"
        ),
        "CRLF" => format!("\u{feff}{}", machine.replace('\n', "\r\n")),
        "in a comment" => format!("--- # note\u{85}{}", machine.replace('\n', "\u{85}")),
        _ => machine,
    }
}

/// Whether both read the file. It panics if they read it in different ways.
fn compare(file: &str) -> bool {
    let project = Project::with(&[("a.yaml", file)]);
    let kubectl =
        project.command("kubectl", "annotate --local --filename a.yaml --output json a=b").output().unwrap();
    let own = project.json("a.yaml");
    if !kubectl.status.success() || own.code == 2 {
        return false;
    }
    let objects = serde_json::Deserializer::from_slice(&kubectl.stdout).into_iter::<Value>();
    project.write("b.json", Value::from_iter(objects.map(Result::unwrap)).to_string());
    let (theirs, fields) = (project.json("b.json"), ["severity", "rule", "name", "message"]);
    assert_eq!(
        (own.fields(&fields), &own.json()["objects"]),
        (theirs.fields(&fields), &theirs.json()["objects"]),
        "{file:?}"
    );
    true
}

#[needs::test("kubectl")]
fn on_seeded_spellings() {
    let files: Vec<_> = (0..240).map(|seed| random_file(&mut fastrand::Rng::with_seed(seed))).collect();
    let compared = files.par_iter().filter(|file| compare(file)).count();
    assert!(compared > 100, "only {compared} files were read by both");
}
