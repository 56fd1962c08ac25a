//! The files that come from the rules' source: the reference pages, and the README's tables.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use cluster_lifecycle_engine::judge::RULES;
use cluster_lifecycle_engine::rules::Rule;

use crate::files::{files_in, in_project};

/// It holds nothing else.
const PAGES: &str = "docs/rules";
const RULES_HEADING: &str = "\n## Rules\n";

pub fn write() -> Result<()> {
    let files = files()?;
    fs::create_dir_all(in_project(PAGES))?;
    files_in(&in_project(PAGES))?.iter().try_for_each(fs::remove_file)?;
    Ok(files.into_iter().try_for_each(|(path, content)| fs::write(path, content))?)
}

/// The files that are missing, out of date or left over.
pub fn stale() -> Result<Vec<PathBuf>> {
    let files = files()?;
    let differs =
        |(path, content): &(&PathBuf, &String)| fs::read_to_string(path).ok().as_ref() != Some(content);
    let mut stale: Vec<_> = files.iter().filter(differs).map(|(path, _)| path.clone()).collect();
    stale.extend(files_in(&in_project(PAGES))?.into_iter().filter(|path| !files.contains_key(path)));
    Ok(stale)
}

fn files() -> Result<BTreeMap<PathBuf, String>> {
    let mut files = BTreeMap::from([(in_project("README.md"), readme()?)]);
    for rule in RULES {
        let source = format!("engine/src/rules/{}.rs", rule.id.replace('-', "_"));
        let page =
            format!("<!-- `make generate` writes this page from {source}. -->\n\n{}", rule.reference());
        files.insert(in_project(format!("{PAGES}/{}.md", rule.id)), page);
    }
    Ok(files)
}

/// The README, with its tables of rules brought up to date.
fn readme() -> Result<String> {
    let readme = fs::read_to_string(in_project("README.md"))?;
    let (before, rest) = readme.split_once(RULES_HEADING).context("README.md has no section of rules")?;
    let (_, after) = rest.split_once("\n## ").context("the section of rules has no end")?;
    let mut tables = String::new();
    for platform in ["HyperShift", "ROSA", "AWS", "Nutanix"] {
        writeln!(tables, "\n### {platform}\n\n| Rule | Default | What it holds to |\n|---|---|---|")?;
        for rule in RULES.iter().filter(|rule| platforms(rule) == [platform]) {
            writeln!(tables, "{}", row(rule))?;
        }
    }
    tables.push_str("\n### Cluster API and several platforms\n\n| Rule | Default | What it holds to | On |\n|---|---|---|---|\n");
    let others: Vec<_> = RULES.iter().filter(|rule| !tables.contains(&row(rule))).collect();
    for rule in others {
        writeln!(tables, "{} {} |", row(rule), platforms(rule).join(", "))?;
    }
    Ok(format!("{before}{RULES_HEADING}{tables}\n## {after}"))
}

fn platforms(rule: &Rule) -> Vec<&'static str> {
    let mut platforms: Vec<_> = rule.kinds().iter().map(|kind| kind.platform).collect();
    platforms.dedup();
    // Nutanix's settings are in a Cluster's variables.
    if platforms.contains(&"Nutanix") { vec!["Nutanix"] } else { platforms }
}

fn row(rule: &Rule) -> String {
    let summary = rule.description().split("\n\n").next().unwrap_or_default().replace('\n', " ");
    format!("| [`{0}`](docs/rules/{0}.md) | {1} | {summary} |", rule.id, rule.default_action.name())
}
