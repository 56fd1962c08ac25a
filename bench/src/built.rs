//! The checker, as it is released.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use testbed::programs::built_checker;

use crate::timing::report_of;

pub struct Checker(PathBuf);

impl Checker {
    pub fn build() -> Result<Self> {
        built_checker("release").map(Self)
    }

    pub fn on(&self, path: &Path) -> Command {
        let mut command = Command::new(&self.0);
        command.arg("--format=json").arg(path);
        command
    }

    pub fn ensure_it_judges(&self, path: &Path, objects: usize) -> Result<()> {
        let report: Value = serde_json::from_slice(&report_of(&mut self.on(path))?)?;
        ensure!(
            report["objects"] == objects && report["notChecked"] == json!([]),
            "the checker said {report}"
        );
        Ok(())
    }
}
