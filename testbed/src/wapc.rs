//! An embedded waPC host. Like policy-server, it starts a new instance for every call.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use wasmtime::{Caller, Config, Engine, Extern, InstancePre, Linker, Memory, Store};
use wasmtime_wasi::WasiCtxBuilder;
use wasmtime_wasi::p1::{self, WasiP1Ctx};

use crate::files::in_project;
use crate::programs::{make, run};
use crate::world::{HostCall, World};

/// Far above any target, so that only a loop without end runs out.
const FUEL: u64 = 50_000_000_000;

pub struct Module {
    engine: Engine,
    instance: InstancePre<State>,
}

/// What one call gave, and what it cost.
pub struct Call<T> {
    pub answer: T,
    pub fuel: u64,
    pub memory: usize,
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

    /// The message, unless it is only the audit's copy of the warnings.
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

struct State {
    wasi: WasiP1Ctx,
    world: World,
    function: Vec<u8>,
    payload: Vec<u8>,
    guest_output: Vec<u8>,
    host_output: Vec<u8>,
    host_calls: Vec<HostCall>,
}

/// The policy, brought up to date and compiled once for the process.
pub fn policy() -> &'static Module {
    static POLICY: LazyLock<Result<Module>> = LazyLock::new(|| {
        run(&mut make("policy.wasm"))?;
        Module::load(&in_project("policy.wasm"))
    });
    POLICY.as_ref().unwrap_or_else(|error| panic!("{error:#}"))
}

impl Module {
    pub fn load(path: &Path) -> Result<Self> {
        let engine = Engine::new(Config::new().consume_fuel(true))?;
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let module = wasmtime::Module::new(&engine, bytes)?;
        let instance = linker(&engine)?.instantiate_pre(&module)?;
        Ok(Self { engine, instance })
    }

    /// Like the real host, sends the keys in order.
    pub fn validate(&self, request: &Value, settings: &Value, world: &World) -> Result<Call<Response>> {
        self.validate_bytes(json!({"request": request, "settings": settings}).to_string().into(), world)
    }

    pub fn validate_bytes(&self, payload: Vec<u8>, world: &World) -> Result<Call<Response>> {
        self.call("validate", payload, world)
    }

    pub fn validate_settings(&self, settings: &Value) -> Result<SettingsVerdict> {
        Ok(self.call("validate_settings", settings.to_string().into(), &World::default())?.answer)
    }

    /// An error is a trap, a guest error or an answer that cannot be read: a denial with code 500.
    pub fn call<T: for<'de> Deserialize<'de>>(
        &self,
        function: &str,
        payload: Vec<u8>,
        world: &World,
    ) -> Result<Call<T>> {
        let lengths = (i32::try_from(function.len())?, i32::try_from(payload.len())?);
        let state = State {
            wasi: WasiCtxBuilder::new().build_p1(),
            world: world.clone(),
            function: function.into(),
            payload,
            guest_output: Vec::new(),
            host_output: Vec::new(),
            host_calls: Vec::new(),
        };
        let mut store = Store::new(&self.engine, state);
        store.set_fuel(FUEL)?;
        let instance = self.instance.instantiate(&mut store)?;
        instance.get_typed_func::<(), ()>(&mut store, "wapc_init")?.call(&mut store, ())?;
        let status =
            instance.get_typed_func::<_, i32>(&mut store, "__guest_call")?.call(&mut store, lengths)?;

        let fuel = FUEL - store.get_fuel()?;
        let memory =
            instance.get_memory(&mut store, "memory").context("no memory is exported")?.data_size(&store);
        let State { guest_output, host_calls, .. } = store.into_data();
        ensure!(status == 1, "guest error: {}", String::from_utf8_lossy(&guest_output));
        let answer =
            serde_json::from_slice(&guest_output).map_err(|error| anyhow!("invalid response: {error}"))?;
        Ok(Call { answer, fuel, memory, host_calls })
    }
}

type Guest<'a> = Caller<'a, State>;

fn linker(engine: &Engine) -> Result<Linker<State>> {
    let mut linker = Linker::new(engine);
    p1::add_to_linker_sync(&mut linker, |state: &mut State| &mut state.wasi)?;
    linker.func_wrap("wapc", "__guest_request", |mut guest: Guest, function: u32, payload: u32| {
        write(&mut guest, function, |state| &state.function)?;
        write(&mut guest, payload, |state| &state.payload)
    })?;
    for name in ["__guest_response", "__guest_error"] {
        linker.func_wrap("wapc", name, |mut guest: Guest, at: u32, length: u32| {
            read(&mut guest, at, length).map(|bytes| guest.data_mut().guest_output = bytes)
        })?;
    }
    for name in ["__host_response", "__host_error"] {
        linker.func_wrap("wapc", name, |mut guest: Guest, at: u32| {
            write(&mut guest, at, |state| &state.host_output)
        })?;
        linker.func_wrap("wapc", &format!("{name}_len"), |guest: Guest| {
            guest.data().host_output.len() as u32
        })?;
    }
    linker.func_wrap("wapc", "__console_log", |_: u32, _: u32| ())?;
    linker.func_wrap(
        "wapc",
        "__host_call",
        |mut guest: Guest,
         _: u32,
         _: u32,
         namespace: u32,
         namespace_length: u32,
         operation: u32,
         operation_length: u32,
         request: u32,
         request_length: u32| {
            let namespace = String::from_utf8(read(&mut guest, namespace, namespace_length)?)?;
            let operation = String::from_utf8(read(&mut guest, operation, operation_length)?)?;
            let request = serde_json::from_slice(&read(&mut guest, request, request_length)?)?;
            let state = guest.data_mut();
            let call = state.world.answer(format!("{namespace}/{operation}"), request);
            let succeeded = call.answer.is_ok();
            state.host_output = match &call.answer {
                Ok(json) => json.clone().into(),
                Err(error) => format!("Callback evaluation failure: {error}").into(),
            };
            state.host_calls.push(call);
            wasmtime::Result::Ok(i32::from(succeeded))
        },
    )?;
    Ok(linker)
}

fn memory(guest: &mut Guest) -> wasmtime::Result<Memory> {
    guest
        .get_export("memory")
        .and_then(Extern::into_memory)
        .ok_or_else(|| wasmtime::Error::msg("no memory is exported"))
}

fn read(guest: &mut Guest, at: u32, length: u32) -> wasmtime::Result<Vec<u8>> {
    let mut bytes = vec![0; length as usize];
    memory(guest)?.read(&*guest, at as usize, &mut bytes)?;
    Ok(bytes)
}

fn write(guest: &mut Guest, at: u32, source: fn(&State) -> &Vec<u8>) -> wasmtime::Result<()> {
    let bytes = source(guest.data()).clone();
    Ok(memory(guest)?.write(guest, at as usize, &bytes)?)
}
