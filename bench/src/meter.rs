//! Runs a module on wasmtime, as policy-server does, and measures its fuel and memory.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use testbed::wapc::{CALL, Exchange, FUEL, INIT, MEMORY, Module, Runtime};
use wasmtime::{Caller, Config, Engine, InstancePre, Linker, Store, Val};

pub struct Meter(InstancePre<Exchange>);

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub fuel: u64,
    /// The bytes of memory at the end of the call. That is also the peak, since a module's memory never shrinks.
    pub memory: usize,
}

/// The policy, brought up to date and compiled once for the process.
pub fn policy() -> &'static Module<Meter> {
    static METERED: LazyLock<Result<Module<Meter>>> = LazyLock::new(|| Module::make("policy.wasm"));
    METERED.as_ref().unwrap_or_else(|error| panic!("{error:#}"))
}

impl Runtime for Meter {
    type Cost = Cost;

    fn compile(wasm: &[u8]) -> Result<Self> {
        let engine = Engine::new(Config::new().consume_fuel(true))?;
        let module = wasmtime::Module::new(&engine, wasm)?;
        let mut linker = Linker::new(&engine);
        for import in module.imports() {
            let signature = import.ty().func().context("the module imports more than functions")?.clone();
            let names = [import.module(), import.name()].map(str::to_owned);
            linker.func_new(
                import.module(),
                import.name(),
                signature,
                move |guest, arguments, results| {
                    results
                        .fill(answer(guest, &names, arguments).map_err(wasmtime::Error::from_anyhow)?.into());
                    Ok(())
                },
            )?;
        }
        Ok(Self(linker.instantiate_pre(&module)?))
    }

    fn run(&self, exchange: Exchange) -> Result<(i32, Exchange, Cost)> {
        let lengths = exchange.lengths()?;
        let mut store = Store::new(self.0.module().engine(), exchange);
        store.set_fuel(FUEL)?;
        let instance = self.0.instantiate(&mut store)?;
        let memory = instance.get_memory(&mut store, MEMORY).context("no memory is exported")?;
        instance.get_typed_func::<(), ()>(&mut store, INIT)?.call(&mut store, ())?;
        let status = instance.get_typed_func(&mut store, CALL)?.call(&mut store, lengths)?;
        let cost = Cost { fuel: FUEL - store.get_fuel()?, memory: memory.data_size(&store) };
        Ok((status, store.into_data(), cost))
    }
}

fn answer(mut guest: Caller<Exchange>, [module, name]: &[String; 2], arguments: &[Val]) -> Result<i32> {
    let arguments: Vec<_> = arguments.iter().filter_map(Val::i32).collect();
    let memory = guest.get_export(MEMORY).and_then(|export| export.into_memory());
    let (memory, exchange) = memory.context("no memory is exported")?.data_and_store_mut(&mut guest);
    exchange.import(module, name, &arguments, memory)
}
