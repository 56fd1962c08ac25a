//! Runs `helm template` on an untrusted chart, which reaches no network and no file but its own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use foldhash::HashMap;

use super::chart::Chart;
use crate::render::stage::{NO_PROXY_AT_ALL, Stage};
use crate::system::files::digest;
use crate::system::memo::Memo;
use crate::system::programs::{self, Complaint, Limits, PAST_THE_LIMIT, complaint};

const LIMITS: Limits = Limits {
    processor_time: Duration::from_secs(10),
    memory_mib: 1024,
    time: Duration::from_secs(60),
    output_mib: 64,
};
/// A chart that passes a limit this often is not run for its other releases, each of which would take as long.
const MAX_OVERRUNS: usize = 3;
/// Operating systems refuse a command line that is much longer.
const MAX_ARGUMENTS_KIB: usize = 100;

#[derive(Default)]
pub struct Helm {
    /// It is looked for when the first chart is rendered.
    found: OnceLock<Option<PathBuf>>,
    pub(super) outputs: Memo<u64, Arc<str>>,
    /// By the digest of the chart.
    overruns: Mutex<HashMap<u64, Vec<String>>>,
}

/// All that one run is given besides the chart.
#[derive(Clone, Hash)]
pub(super) struct Call {
    pub release: String,
    /// Each is one word, such as `--namespace=clusters`, and none names a file.
    pub flags: Vec<String>,
    pub values_files: Vec<String>,
    pub drops_default_values: bool,
}

impl Call {
    pub fn digest(&self, chart: &Chart) -> u64 {
        digest((chart.digest, self))
    }
}

impl Helm {
    pub(super) fn template(&self, chart: &Chart, call: &Call) -> Result<String> {
        self.refuse_what_cannot_run(chart, call)?;
        let program = self.found.get_or_init(|| which::which("helm").ok());
        let mut command = Command::new(program.as_ref().context("helm is not on PATH; install it")?);
        let stage = Stage::new()?;
        for file in &chart.files {
            if !(call.drops_default_values && file.path == Path::new("values.yaml")) {
                stage.write(&chart.folder.join(&file.path), file.bytes())?;
            }
        }
        // A schema's $ref would be fetched, from the network or from any file. Helm reads its standard input
        // before the chart, and so waits until the limits are set.
        command.args(["template", "--skip-schema-validation", "--skip-tests", "--values=-"]);
        for (index, text) in call.values_files.iter().enumerate() {
            let name = format!("values-{}.yaml", index + 1);
            stage.write(Path::new(&name), text.as_bytes())?;
            command.arg(format!("--values={name}"));
        }
        command.args(&call.flags).args(["--", &call.release]).arg(stage.path_of(&chart.folder));

        // Without a home, Helm has no plugins, repositories or cluster.
        let home = stage.path_of(Path::new(".no-home"));
        command.current_dir(stage.path_of(Path::new(""))).env_clear();
        command.envs(["PATH", "SYSTEMROOT"].iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.envs(
            ["HOME", "HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME"].map(|name| (name, &home)),
        );
        command.envs(["HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name, NO_PROXY_AT_ALL)));
        command.env("GOMAXPROCS", "2").env("GOTRACEBACK", "none");
        match programs::render_within(&mut command, b"{}", Some(LIMITS))
            .map_err(|it| it.downcast::<Complaint>())
        {
            Ok(output) => Ok(String::from_utf8_lossy(&output).into_owned()),
            Err(Ok(Complaint(said))) if said.starts_with("Error: unknown flag") => {
                Err(anyhow!("this helm is too old to run an untrusted chart; install 3.16 or later"))
            }
            Err(Ok(Complaint(said))) => {
                if said.starts_with(PAST_THE_LIMIT) {
                    self.overruns
                        .lock()
                        .expect("no holder panics")
                        .entry(chart.digest)
                        .or_default()
                        .push(said.clone());
                }
                let said = stage.with_real_names(&said).replace("Error: ", "");
                Err(complaint(said.trim_end_matches(" Use --debug flag to render out invalid YAML")))
            }
            Err(Err(fault)) => Err(fault),
        }
    }

    fn refuse_what_cannot_run(&self, chart: &Chart, call: &Call) -> Result<()> {
        let overruns = self.overruns.lock().expect("no holder panics");
        let words = || call.flags.iter().chain([&call.release]);
        Err(match (&chart.fault, &chart.remote) {
            (Some(fault), _) => complaint(fault),
            (_, Some(remote)) => {
                complaint(format!("it would fetch {remote}; commit that to the charts folder"))
            }
            _ if words().any(|word| word.contains('\0')) => {
                complaint("a name or a parameter holds a NUL byte")
            }
            _ if words().map(String::len).sum::<usize>() > MAX_ARGUMENTS_KIB << 10 => {
                complaint(format!("{PAST_THE_LIMIT} {MAX_ARGUMENTS_KIB} KiB of parameters"))
            }
            _ => match overruns.get(&chart.digest).and_then(|all| all.get(MAX_OVERRUNS - 1)) {
                Some(overrun) => complaint(format!("for other releases of its chart, {overrun}")),
                None => return Ok(()),
            },
        })
    }
}
