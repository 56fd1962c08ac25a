//! The files that come from the rules' source: the reference pages, and the README's table.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use cluster_lifecycle_engine::judge::RULES;

use crate::files::{files_in, in_project};

/// It holds nothing else.
const PAGES: &str = "docs/rules";
const TABLE_START: &str = "| Rule | Default | What it holds to |\n";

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

/// The README, with its table of rules brought up to date.
fn readme() -> Result<String> {
    let readme = fs::read_to_string(in_project("README.md"))?;
    let (before, rest) = readme.split_once(TABLE_START).context("README.md has no table of rules")?;
    let (_, after) = rest.split_once("\n\n").context("the table of rules has no end")?;
    let mut table = format!("{TABLE_START}|---|---|---|\n");
    for rule in RULES {
        let summary = rule.description().split("\n\n").next().unwrap_or_default().replace('\n', " ");
        writeln!(
            table,
            "| [`{0}`](docs/rules/{0}.md) | {1} | {summary} |",
            rule.id,
            rule.default_action.name()
        )?;
    }
    Ok(format!("{before}{table}\n{after}"))
}
