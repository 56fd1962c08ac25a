//! How a HostedCluster publishes its services.

use crate::read::{Integer, Known, Text, view};

view! {
    pub struct Service {
        "service" => service: Text,
        "servicePublishingStrategy" => strategy: PublishingStrategy,
    }

    pub struct PublishingStrategy {
        "type" => kind: Text,
        "loadBalancer" => load_balancer: Hostname,
        "nodePort" => node_port: NodePort,
        "route" => route: Hostname,
    }

    pub struct Hostname { "hostname" => hostname: Text }

    pub struct NodePort { "address" => address: Text, "port" => port: Integer }
}

/// A hostname or a port that an entry of `services` asks for.
pub struct Published<T> {
    pub index: usize,
    /// The path of the field, from `servicePublishingStrategy` down.
    pub field: &'static str,
    pub value: T,
}

impl<T> Published<T> {
    pub fn path(&self) -> String {
        strategy_path(self.index, self.field)
    }
}

pub fn strategy_path(index: usize, field: &str) -> String {
    format!("spec.services[{index}].servicePublishingStrategy.{field}")
}

impl Service {
    /// HyperShift reads only the block that the type names.
    pub(super) fn hostname(&self, index: usize) -> Known<Option<Published<&str>>> {
        let (field, block) = match self.strategy.kind.text()? {
            Some("Route") => ("route.hostname", &self.strategy.route),
            Some("LoadBalancer") => ("loadBalancer.hostname", &self.strategy.load_balancer),
            _ => return Ok(None),
        };
        Ok(block.hostname.text()?.map(|value| Published { index, field, value }))
    }

    /// The name or the address at which clients reach the service, if the entry gives one.
    pub fn address(&self) -> Known<Option<&str>> {
        match self.hostname(0)? {
            Some(hostname) => Ok(Some(hostname.value)),
            None => self.strategy.node_port.address.text(),
        }
    }

    /// The node port that the entry asks for. Without one, Kubernetes picks a free port.
    pub fn fixed_port(&self, index: usize) -> Known<Option<Published<i64>>> {
        let port =
            if self.strategy.kind.is("NodePort")? { self.strategy.node_port.port.non_zero()? } else { None };
        Ok(port.map(|value| Published { index, field: "nodePort.port", value }))
    }
}
