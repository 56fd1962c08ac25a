//! Starts etcd, kube-apiserver, a registry and policy-server on loopback. Each stops when dropped.

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use testbed::files::in_project;
use testbed::folder::Folder;

use crate::kubectl::Kubectl;

pub use testbed::world::POLICY_SERVER_ACCOUNT;
pub const POLICY_SERVER_WORKERS: usize = 2;
const PATIENCE: Duration = Duration::from_secs(60);
/// A debug build of policy-server on a busy machine takes minutes to compile the module.
const PATIENCE_AT_START: Duration = Duration::from_secs(900);

pub fn free_port() -> Result<u16> {
    Ok(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port())
}

pub fn wait_until(what: &str, holds: impl FnMut() -> Result<bool>) -> Result<()> {
    wait_at_most(PATIENCE, what, holds)
}

fn wait_at_most(patience: Duration, what: &str, mut holds: impl FnMut() -> Result<bool>) -> Result<()> {
    let start = Instant::now();
    while !holds()? {
        ensure!(start.elapsed() < patience, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}

/// A temporary folder with a certificate for 127.0.0.1, which every server shares.
pub struct Workspace(Folder);

impl Workspace {
    pub fn new() -> Result<Self> {
        let certified = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()])?;
        Ok(Self(Folder::with(&[
            ("tls.crt", certified.cert.pem()),
            ("tls.key", certified.signing_key.serialize_pem()),
            ("tls.pub", certified.signing_key.public_key_pem()),
        ])))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path(name)
    }

    pub fn write(&self, name: &str, content: impl ToString) -> PathBuf {
        self.0.write(name, content.to_string())
    }

    /// A command that can find no real cluster, registry or proxy.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = self.0.command(program);
        command.env("KUBECONFIG", self.path("no-cluster"));
        command
    }
}

pub struct Server {
    process: Child,
    pub port: u16,
}

impl Server {
    /// Waits until the server listens on `port`.
    fn start(name: &str, command: &mut Command, port: u16, workspace: &Workspace) -> Result<Self> {
        let log_path = workspace.path(&format!("{name}.log"));
        let log = File::create(&log_path)?;
        let process = command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn();
        let mut server = Self { process: process.with_context(|| format!("cannot start {name}"))?, port };
        wait_at_most(PATIENCE_AT_START, &format!("{name} listens"), || {
            if let Some(status) = server.process.try_wait()? {
                bail!("{name} ended with {status}:\n{}", fs::read_to_string(&log_path)?);
            }
            Ok(TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok())
        })?;
        Ok(server)
    }

    pub fn registry(program: &Path, workspace: &Workspace) -> Result<Self> {
        let port = free_port()?;
        let storage = json!({"filesystem": {"rootdirectory": workspace.path("registry")}});
        let config =
            json!({"version": "0.1", "storage": storage, "http": {"addr": format!("127.0.0.1:{port}")}});
        let mut command = workspace.command(program);
        command.env("OTEL_TRACES_EXPORTER", "none").arg("serve").arg(workspace.write("registry.yml", config));
        Self::start("registry", &mut command, port, workspace)
    }

    /// `command` comes from [`Workspace::command`], with any flags of the caller's.
    pub fn policy_server(mut command: Command, policies: &Value, workspace: &Workspace) -> Result<Self> {
        let port = free_port()?;
        command.args([
            "--addr=127.0.0.1",
            &format!("--port={port}"),
            &format!("--readiness-probe-port={}", free_port()?),
        ]);
        command
            .args([&format!("--workers={POLICY_SERVER_WORKERS}"), "--log-level=warn"])
            .arg("--policies")
            .arg(workspace.write("policies.yml", policies));
        // Without a trust config, even an empty one, it would fetch Sigstore's trust root.
        command.arg("--sigstore-trust-config").arg(in_project("test_data/offline-sigstore.json"));
        Self::start("policy-server", &mut command, port, workspace)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// An API server with RBAC, and no controllers.
pub struct ApiServer {
    pub kubectl: Kubectl,
    /// A kubeconfig for the administrator, as whom `kubectl` acts.
    pub admin_config: PathBuf,
    /// A kubeconfig for the policy server's service account.
    pub policy_server_config: PathBuf,
    _servers: [Server; 2],
}

impl ApiServer {
    pub const PROGRAMS: [&str; 3] = ["etcd", "kube-apiserver", "kubectl"];

    pub fn start([etcd, kube_apiserver, kubectl]: &[PathBuf; 3], workspace: &Workspace) -> Result<Self> {
        let etcd_port = free_port()?;
        let (clients, peers) =
            (format!("http://127.0.0.1:{etcd_port}"), format!("http://127.0.0.1:{}", free_port()?));
        let mut command = workspace.command(etcd);
        command.args([
            "--listen-client-urls",
            &clients,
            "--advertise-client-urls",
            &clients,
            "--listen-peer-urls",
            &peers,
        ]);
        command.args([
            "--initial-advertise-peer-urls",
            &peers,
            &format!("--initial-cluster=default={peers}"),
            "--unsafe-no-fsync",
        ]);
        let etcd = Server::start("etcd", &mut command, etcd_port, workspace)?;

        // Anyone on this machine can reach the port, so the tokens come from a fresh key.
        let secret: String =
            rcgen::KeyPair::generate()?.serialize_der().iter().map(|byte| format!("{byte:02x}")).collect();
        workspace.write(
            "tokens.csv",
            format!("admin{secret},admin,1,system:masters\npolicy{secret},{POLICY_SERVER_ACCOUNT},2\n"),
        );
        let port = free_port()?;
        let mut command = workspace.command(kube_apiserver);
        command.args([
            &format!("--etcd-servers={clients}"),
            &format!("--secure-port={port}"),
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=127.1.0.0/24",
            "--tls-cert-file=tls.crt",
            "--tls-private-key-file=tls.key",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://127.0.0.1",
            "--service-account-key-file=tls.pub",
            "--service-account-signing-key-file=tls.key",
        ]);
        let api_server = Server::start("kube-apiserver", &mut command, port, workspace)?;

        let config = |user: &str| {
            let cluster = json!({"server": format!("https://127.0.0.1:{port}"), "certificate-authority": workspace.path("tls.crt")});
            let config = json!({
                "apiVersion": "v1",
                "kind": "Config",
                "clusters": [{"name": "test", "cluster": cluster}],
                "users": [{"name": "test", "user": {"token": format!("{user}{secret}")}}],
                "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
                "current-context": "test",
            });
            workspace.write(&format!("{user}.kubeconfig"), config)
        };
        let admin_config = config("admin");
        let kubectl = Kubectl::new(kubectl, &admin_config, &workspace.path(""));
        wait_at_most(PATIENCE_AT_START, "kube-apiserver is ready", || {
            Ok(kubectl.attempt(&["get", "--raw=/readyz"], &[])?.succeeded)
        })?;
        // As Kubewarden's own chart does for its default policy server.
        let role = "kubewarden-context-watcher";
        kubectl
            .run(&["create", "clusterrole", role, "--verb=create", "--resource=subjectaccessreviews"], &[])?;
        kubectl.run(
            &["create", "clusterrolebinding", role, "--clusterrole", role, "--user", POLICY_SERVER_ACCOUNT],
            &[],
        )?;
        Ok(Self {
            kubectl,
            admin_config,
            policy_server_config: config("policy"),
            _servers: [api_server, etcd],
        })
    }
}
