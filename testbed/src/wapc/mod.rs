//! An embedded waPC host. Like policy-server, it starts a new instance for every call.

mod exchange;
mod interpreter;
mod memory;
mod wasi;

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub use self::exchange::{CALL, Exchange, INIT, MEMORY};
pub use self::interpreter::Interpreter;
use crate::files::in_project;
use crate::programs::{make, run};
use crate::world::{HostCall, World};

/// The fuel for one call. It is far above any target, so that only an endless loop runs out.
pub const FUEL: u64 = 10_000_000_000;

/// A WebAssembly runtime. It knows nothing of the protocol, and hands every import to the exchange.
pub trait Runtime: Sized {
    /// What it measures of a call.
    type Cost;

    fn compile(wasm: &[u8]) -> Result<Self>;

    /// Calls [`INIT`] and then [`CALL`] in a new instance, and gives the status that the latter returns.
    fn run(&self, exchange: Exchange) -> Result<(i32, Exchange, Self::Cost)>;
}

pub struct Module<R = Interpreter>(R);

/// What one call gave, and what it cost.
pub struct Call<T, Cost = ()> {
    pub answer: T,
    pub cost: Cost,
    pub host_calls: Vec<HostCall>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Response {
    pub accepted: bool,
    pub message: Option<String>,
    pub code: Option<u16>,
    pub warnings: Option<Vec<String>>,
    pub audit_annotations: Option<Value>,
    pub mutated_object: Option<Value>,
}

impl Response {
    pub fn message(&self) -> &str {
        self.message.as_deref().unwrap_or_default()
    }

    /// The text of the denial, or nothing. An accepted request's message only repeats the warnings for the audit.
    pub fn denial(&self) -> &str {
        if self.accepted { "" } else { self.message() }
    }

    pub fn warnings(&self) -> &[String] {
        self.warnings.as_deref().unwrap_or_default()
    }
}

#[derive(Debug, Deserialize)]
pub struct SettingsVerdict {
    pub valid: bool,
    pub message: Option<String>,
}

/// The policy on the interpreter, brought up to date and loaded once for the process.
pub fn policy() -> &'static Module {
    static POLICY: LazyLock<Result<Module>> = LazyLock::new(|| Module::make("policy.wasm"));
    POLICY.as_ref().unwrap_or_else(|error| panic!("{error:#}"))
}

impl<R: Runtime> Module<R> {
    /// Brings one of the Makefile's modules up to date, and loads it.
    pub fn make(target: &str) -> Result<Self> {
        run(&mut make(target))?;
        Self::load(&in_project(target))
    }

    pub fn load(path: &Path) -> Result<Self> {
        let wasm = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        R::compile(&wasm).map(Self)
    }

    /// Judges a request. Its keys are sent in sorted order, as the real host sends them.
    pub fn validate(
        &self,
        request: &Value,
        settings: &Value,
        world: &World,
    ) -> Result<Call<Response, R::Cost>> {
        self.validate_bytes(json!({"request": request, "settings": settings}).to_string().into(), world)
    }

    pub fn validate_bytes(&self, payload: Vec<u8>, world: &World) -> Result<Call<Response, R::Cost>> {
        self.call("validate", payload, world)
    }

    pub fn validate_settings(&self, settings: &Value) -> Result<SettingsVerdict> {
        Ok(self.call("validate_settings", settings.to_string().into(), &World::default())?.answer)
    }

    /// An error is a trap, a guest error or an answer that cannot be read: a denial with code 500.
    pub fn call<T: DeserializeOwned>(
        &self,
        function: &str,
        payload: Vec<u8>,
        world: &World,
    ) -> Result<Call<T, R::Cost>> {
        let (status, exchange, cost) = self.0.run(Exchange::new(function, payload, world.clone()))?;
        let (output, host_calls) = exchange.finish(status)?;
        let answer = serde_json::from_slice(&output).map_err(|error| anyhow!("invalid response: {error}"))?;
        Ok(Call { answer, cost, host_calls })
    }
}
