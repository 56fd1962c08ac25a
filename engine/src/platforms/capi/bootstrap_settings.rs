//! The settings of a bootstrap provider that bear on the kubelet's version and on the components' flags.

use std::sync::Arc;

use crate::read::{Cause, Fault, Flag, Known, List, LongList, Text, Token, Unverified, View, view};

view! {
    /// This has the fields of every provider. No two of them use one key for different things.
    pub struct BootstrapSettings {
        // kubeadm.
        "clusterConfiguration" => cluster: ClusterConfiguration,
        "initConfiguration" => init: NodeConfiguration,
        "joinConfiguration" => join: NodeConfiguration,
        "preKubeadmCommands" => pre_kubeadm_commands: LongList<Text>,
        "ignition" => ignition: Ignition,
        // EKS, which spells the key so.
        "boostrapCommandOverride" => command_override: Text,
        // RKE2, k3s and k0s.
        "agentConfig" => agent: AgentConfig,
        "preInstalledK0s" => is_preinstalled: Flag,
        "downloadURL" => download_url: Text,
        "version" => version: Text,
    }

    pub struct ClusterConfiguration {
        "apiServer" => api_server: ComponentConfiguration,
        "controllerManager" => controller_manager: ComponentConfiguration,
        "scheduler" => scheduler: ComponentConfiguration,
    }

    pub struct ComponentConfiguration { "extraArgs" => arguments: Arguments }

    pub struct NodeConfiguration { "nodeRegistration" => registration: NodeRegistration }

    pub struct NodeRegistration { "kubeletExtraArgs" => arguments: Arguments }

    pub struct Argument { "name" => name: Text, "value" => value: Text }

    pub struct Ignition { "containerLinuxConfig" => container_linux: ContainerLinuxConfig }

    pub struct ContainerLinuxConfig { "additionalConfig" => additional: Text }

    pub struct AgentConfig { "airGapped" => is_air_gapped: Flag }
}

/// Searching text is costly in the module, and clouds take far less user data than this.
const MAX_SCRIPT_BYTES: usize = 128 * 1024;

impl BootstrapSettings {
    /// Whether a kubeadm config shows a sign of installing the kubelet when the machine boots.
    pub fn installs_kubelet(&self) -> Known<bool> {
        // Stock templates for prebuilt images name kubeadm too, to log a line or to edit its config.
        const HARMLESS: [&str; 4] = ["kubeadm.y", "kubeadm.log", "kubeadm-commands", "kubeadm version"];
        let installs = |line: &str| {
            !line.trim_start().starts_with('#')
                && (line.contains("kubelet")
                    || line.contains("kubeadm") && !HARMLESS.iter().any(|text| line.contains(text)))
        };
        let commands = || self.pre_kubeadm_commands.readable().iter().filter_map(Text::present);
        let ignition = self.ignition.container_linux.additional.text()?.unwrap_or_default();
        self.pre_kubeadm_commands.get()?;
        if commands().map(String::len).fold(ignition.len(), usize::saturating_add) > MAX_SCRIPT_BYTES {
            return Err(Unverified::new(
                Cause::Other,
                "preKubeadmCommands and ignition are past the limit of 128 KiB",
            ));
        }
        Ok(commands().flat_map(|command| command.split('\n')).any(installs)
            || ignition.contains("/etc/extensions/kubernetes.raw"))
    }
}

/// A component's extra arguments. They are a map in v1beta1, and a list of names and values in v1beta2.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments {
    pub is_list: bool,
    entries: List<Argument, MAX_ARGUMENTS>,
    /// A map had more entries than were kept. A list says that by itself.
    is_cut_short: bool,
}

/// The CRDs of v1beta2 allow 100.
const MAX_ARGUMENTS: usize = 256;

impl Arguments {
    pub fn get(&self) -> Known<&[Argument]> {
        if self.is_cut_short {
            return Err(Unverified::new(Cause::Other, "a map of arguments is past the limit of 256 entries"));
        }
        self.entries.get()
    }
}

impl View for Arguments {
    fn accept(&mut self, token: Token) -> Result<(), &'static str> {
        self.is_list = matches!(token, Token::List);
        if matches!(token, Token::List | Token::Object) { Ok(()) } else { Err("a list or a map") }
    }

    fn spoil(&mut self, fault: &Arc<Fault>) {
        self.entries.spoil(fault);
    }

    fn member(&mut self, key: &str) -> Option<(&str, &mut dyn View)> {
        let argument = self.entries.entry();
        self.is_cut_short = argument.is_none();
        let argument = argument?;
        argument.member("name")?.1.accept(Token::Text(key)).ok()?;
        argument.member("value")
    }

    fn entry(&mut self) -> Option<&mut dyn View> {
        self.entries.entry()
    }
}
