//! Fuel counts instructions, so these bounds hold on any machine.

use benchmark::hostile::{self, Hostile, MAX_FUEL, MAX_MEMORY};
use benchmark::meter::policy;
use testbed::cases::check_well_formed;

#[test]
fn the_costliest_requests_get_a_clear_answer_within_the_hosts_limits() {
    let mut too_costly = Vec::new();
    for Hostile { name, payload, world, mentions } in hostile::all() {
        let call = policy().validate_bytes(payload, &world).unwrap();
        check_well_formed(&call).unwrap();
        let said = call.answer.message().to_owned() + &call.answer.warnings().concat();
        assert!(said.contains(mentions) && said.is_empty() == mentions.is_empty(), "{name}: {said}");
        if call.cost.fuel >= MAX_FUEL || call.cost.memory >= MAX_MEMORY {
            too_costly.push(format!("{name}: {} fuel, {} bytes", call.cost.fuel, call.cost.memory));
        }
    }
    assert!(too_costly.is_empty(), "{too_costly:#?}");
}
