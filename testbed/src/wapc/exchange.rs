//! The host's side of one waPC call.

use anyhow::{Result, bail, ensure};

use super::memory::Memory;
use super::wasi;
use crate::world::{HostCall, World};

pub const INIT: &str = "wapc_init";
pub const CALL: &str = "__guest_call";
pub const MEMORY: &str = "memory";

pub struct Exchange {
    world: World,
    function: String,
    payload: Vec<u8>,
    guest_output: Vec<u8>,
    host_output: Vec<u8>,
    host_calls: Vec<HostCall>,
}

impl Exchange {
    pub(super) fn new(function: &str, payload: Vec<u8>, world: World) -> Self {
        let (guest_output, host_output, host_calls) = Default::default();
        Self { world, function: function.into(), payload, guest_output, host_output, host_calls }
    }

    /// The arguments of [`CALL`].
    pub fn lengths(&self) -> Result<(i32, i32)> {
        Ok((self.function.len().try_into()?, self.payload.len().try_into()?))
    }

    /// Answers a call to any function that the module imports. An error is a trap.
    ///
    /// `arguments` are those of type `i32`, since no import needs any other. One with no result gives 0.
    pub fn import(&mut self, module: &str, name: &str, arguments: &[i32], memory: &mut [u8]) -> Result<i32> {
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.cast_unsigned() as usize).collect();
        match module {
            "wapc" => self.wapc(name, &arguments, Memory(memory)),
            "wasi_snapshot_preview1" => wasi::call(name, &arguments, Memory(memory)).map(|()| 0),
            _ => bail!("policy-server has no import {module}::{name}"),
        }
    }

    fn wapc(&mut self, name: &str, arguments: &[usize], mut memory: Memory) -> Result<i32> {
        match (name, arguments) {
            ("__guest_request", &[function, payload]) => {
                memory.write(function, self.function.as_bytes())?;
                memory.write(payload, &self.payload)?;
            }
            ("__guest_response" | "__guest_error", &[at, length]) => {
                self.guest_output = memory.read(at, length)?.to_vec();
            }
            (
                "__host_call",
                &[_, _, namespace, namespace_length, operation, operation_length, at, length],
            ) => {
                let namespace = str::from_utf8(memory.read(namespace, namespace_length)?)?;
                let operation = str::from_utf8(memory.read(operation, operation_length)?)?;
                return self.host_call(format!("{namespace}/{operation}"), memory.read(at, length)?);
            }
            ("__host_response" | "__host_error", &[at]) => memory.write(at, &self.host_output)?,
            ("__host_response_len" | "__host_error_len", []) => {
                return Ok(self.host_output.len().try_into()?);
            }
            ("__console_log", _) => {}
            _ => bail!("waPC has no function {name} of {} arguments", arguments.len()),
        }
        Ok(0)
    }

    fn host_call(&mut self, capability: String, request: &[u8]) -> Result<i32> {
        let call = self.world.answer(capability, serde_json::from_slice(request)?);
        let succeeded = call.answer.is_ok();
        self.host_output = match &call.answer {
            Ok(json) => json.clone().into(),
            Err(error) => format!("Callback evaluation failure: {error}").into(),
        };
        self.host_calls.push(call);
        Ok(succeeded.into())
    }

    /// The guest's answer and the host calls that it made, given the status that [`CALL`] returned.
    pub(super) fn finish(self, status: i32) -> Result<(Vec<u8>, Vec<HostCall>)> {
        ensure!(status == 1, "guest error: {}", String::from_utf8_lossy(&self.guest_output));
        Ok((self.guest_output, self.host_calls))
    }
}
