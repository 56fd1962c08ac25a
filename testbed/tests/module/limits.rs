//! Fuel counts instructions, so these bounds hold on any machine.

use testbed::cases::check_well_formed;
use testbed::hostile::{self, Hostile, MAX_FUEL, MAX_MEMORY};
use testbed::wapc::policy;

#[test]
fn the_costliest_requests_get_a_clear_answer_within_the_hosts_limits() {
    let mut too_costly = Vec::new();
    for Hostile { name, payload, world, mentions } in hostile::all() {
        let call = policy().validate_bytes(payload, &world).unwrap();
        check_well_formed(&call).unwrap();
        let said = call.answer.message().to_owned() + &call.answer.warnings().concat();
        assert!(said.contains(mentions) && said.is_empty() == mentions.is_empty(), "{name}: {said}");
        if call.fuel >= MAX_FUEL || call.memory >= MAX_MEMORY {
            too_costly.push(format!("{name}: {} fuel, {} bytes", call.fuel, call.memory));
        }
    }
    assert!(too_costly.is_empty(), "{too_costly:#?}");
}
