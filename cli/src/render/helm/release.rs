//! A chart with the values that Flux or Argo CD gives it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::chart::Chart;
use super::program::{Call, Helm};
use super::random;
use super::trace::ValueTracer;
use super::values::{Assignment, Layer};
use crate::render::clues::Clues;
use crate::render::part::{Part, Printed};
use crate::system::files::digest;
use crate::system::programs::complaint;

#[derive(Default)]
pub struct Settings {
    pub name: String,
    pub namespace: Option<String>,
    /// The weakest comes first.
    pub layers: Vec<Layer>,
    /// The layers replace the chart's own `values.yaml`.
    pub drops_default_values: bool,
    /// Each is one word, such as `--kube-version=1.33`, and none may name a file.
    pub flags: Vec<String>,
    /// Why its values are not known.
    pub fault: Option<String>,
}

pub struct Release {
    helm: Arc<Helm>,
    chart: Arc<Chart>,
    layers: Arc<[Layer]>,
    call: Call,
    clues: Vec<Arc<Clues>>,
    fault: Option<String>,
}

impl Release {
    pub fn new(helm: Arc<Helm>, chart: Arc<Chart>, settings: Settings) -> Self {
        let Settings { name, namespace, layers, drops_default_values, mut flags, fault } = settings;
        let names = serde_json::json!([name, namespace]);
        let trees = layers.iter().flat_map(Layer::trees).chain([(&names).into()]);
        let clues =
            trees.map(|values| Arc::new(Clues::in_values(&values))).chain(chart.clues.clone()).collect();
        flags.extend(namespace.map(|namespace| format!("--namespace={namespace}")));
        flags.extend(layers.iter().filter_map(Layer::argument));
        let values_files = layers.iter().filter_map(Layer::text).collect();
        let call = Call { release: name, flags, values_files, drops_default_values };
        Self { helm, chart, layers: layers.into(), call, clues, fault }
    }

    fn text(&self) -> Result<Arc<str>> {
        if let Some(fault) = &self.fault {
            return Err(complaint(fault));
        }
        self.helm.outputs.get_or_wait(self.call.digest(&self.chart), || {
            let run = || self.helm.template(&self.chart, &self.call);
            let first = run()?;
            let is_random = self.chart.uses(&random::FUNCTIONS);
            Ok(if is_random { random::steadied(&first, &run()?, &self.call.release) } else { first }.into())
        })
    }
}

impl Part for Release {
    fn files(&self) -> Vec<PathBuf> {
        let values = self.layers.iter().filter_map(|layer| match layer {
            Layer::File(file) => Some(file.location.to_path_buf()),
            Layer::Assignment(Assignment { written_at: Some(field), .. }) if field.path.is_empty() => {
                Some(field.document.source.location.to_path_buf())
            }
            _ => None,
        });
        self.chart.own_files().chain(values).collect()
    }

    fn digest(&self) -> u64 {
        digest((self.call.digest(&self.chart), &self.fault))
    }

    fn clues(&self) -> Vec<Arc<Clues>> {
        self.clues.clone()
    }

    fn remote(&self) -> Option<String> {
        self.chart.remote.clone()
    }

    fn build(self: Arc<Self>) -> Result<Vec<Printed>> {
        let output = self.text()?;
        let (helm, chart, layers) = (self.helm.clone(), self.chart.clone(), self.layers.clone());
        let tracer = ValueTracer::new(helm, chart, layers, self.call.clone(), output.clone());
        Ok(Printed::one(&*output, Arc::new(tracer)))
    }
}
