//! Runs a module on wasmi, which builds in a fraction of wasmtime's time.

use anyhow::{Context, Result};
use wasmi::{Caller, Config, Engine, Extern, Linker, Module, Store, Val};

use super::{CALL, Exchange, FUEL, INIT, MEMORY, Runtime};

pub struct Interpreter {
    module: Module,
    linker: Linker<Exchange>,
}

impl Runtime for Interpreter {
    /// The limits are in wasmtime's fuel, which wasmi counts differently.
    type Cost = ();

    fn compile(wasm: &[u8]) -> Result<Self> {
        let engine = Engine::new(Config::default().consume_fuel(true));
        let module = Module::new(&engine, wasm)?;
        let mut linker = Linker::new(&engine);
        for import in module.imports() {
            let signature = import.ty().func().context("the module imports more than functions")?.clone();
            let (from, name) = (import.module().to_owned(), import.name().to_owned());
            linker.func_new(
                import.module(),
                import.name(),
                signature,
                move |guest, arguments, results| {
                    let result = answer(guest, &from, &name, arguments);
                    results.fill(Val::I32(result.map_err(|error| wasmi::Error::new(format!("{error:#}")))?));
                    Ok(())
                },
            )?;
        }
        Ok(Self { module, linker })
    }

    fn run(&self, exchange: Exchange) -> Result<(i32, Exchange, ())> {
        let lengths = exchange.lengths()?;
        let mut store = Store::new(self.module.engine(), exchange);
        store.set_fuel(FUEL)?;
        let instance = self.linker.instantiate_and_start(&mut store, &self.module)?;
        instance.get_typed_func::<(), ()>(&store, INIT)?.call(&mut store, ())?;
        let status = instance.get_typed_func(&store, CALL)?.call(&mut store, lengths)?;
        Ok((status, store.into_data(), ()))
    }
}

fn answer(mut guest: Caller<Exchange>, module: &str, name: &str, arguments: &[Val]) -> Result<i32> {
    let memory = guest.get_export(MEMORY).and_then(Extern::into_memory).context("no memory is exported")?;
    let (memory, exchange) = memory.data_and_store_mut(&mut guest);
    exchange.import(module, name, &arguments.iter().filter_map(Val::i32).collect::<Vec<_>>(), memory)
}
