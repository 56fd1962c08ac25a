//! `--update-service`, against servers on the loopback interface.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};

use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};
use testbed::objects::{merge, without_status};

use crate::site::*;

struct Server {
    address: SocketAddr,
    /// The head of each request.
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// `answer` gives the whole response to a request's head, or nothing to keep the client waiting.
    fn start(tls: Option<ServerConfig>, answer: impl Fn(&str) -> Option<String> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap(), requests: Arc::default() };
        let (requests, tls) = (server.requests.clone(), tls.map(Arc::new));
        let answer = move |head: String| {
            requests.lock().unwrap().push(head.clone());
            answer(&head)
        };
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                match &tls {
                    Some(tls) => {
                        serve(StreamOwned::new(ServerConnection::new(tls.clone()).unwrap(), stream), &answer)
                    }
                    None => serve(stream, &answer),
                }
            }
        });
        server
    }

    fn url(&self) -> String {
        format!("http://{}/graph", self.address)
    }

    /// The channel and the architecture of each request.
    fn asked(&self) -> Vec<String> {
        let selection = |head: &String| format!("{} {}", parameter(head, "channel"), parameter(head, "arch"));
        self.requests.lock().unwrap().iter().map(selection).collect()
    }
}

fn serve(stream: impl Read + Write, answer: &impl Fn(String) -> Option<String>) {
    let mut stream = BufReader::new(stream);
    let head: Vec<_> =
        stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    // The client may have given up, which its own test will notice.
    let _ = match answer(head.join("\n")) {
        Some(response) => {
            stream.get_mut().write_all(response.as_bytes()).and_then(|()| stream.get_mut().flush())
        }
        None => stream.read_to_end(&mut Vec::new()).map(drop),
    };
}

fn parameter<'h>(head: &'h str, name: &str) -> &'h str {
    head.split(['?', '&', ' '])
        .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
        .unwrap_or_default()
}

fn response(status: &str, body: &str) -> Option<String> {
    Some(format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}", body.len()))
}

/// It has no channel of 4.18, and only its fast channels have 4.20.9.
fn graphs(head: &str) -> Option<String> {
    let edges = match parameter(head, "channel") {
        "stable-4.19" => "4.18.5>4.19.9",
        "stable-4.20" | "eus-4.20" => PLAIN,
        "fast-4.20" => "4.19.9>4.20.7 4.19.9>4.20.9",
        _ => return response("404 Not Found", ""),
    };
    response("200 OK", &graph_of(parameter(head, "arch"), edges).to_string())
}

fn fetch(fleet: &[Value], url: &str, environment: &[(&str, &str)]) -> Run {
    let site = Site::new(fleet, &json!(null));
    let arguments = format!("--format json --to 4.20 --update-service {url} fleet.json");
    Run::of(site.command(PLANNER, &arguments).envs(environment.iter().copied()))
}

fn fetch_one(url: &str, environment: &[(&str, &str)]) -> Run {
    fetch(&[cluster("prod", "4.19.9")], url, environment)
}

#[test]
fn each_channel_and_architecture_that_the_fleet_needs_is_fetched_once() {
    let on = |name, version, channel| merge(cluster(name, version), &json!({"spec": {"channel": channel}}));
    let fleet = [
        on("a", "4.18.5", "stable-4.18"),
        cluster("b", "4.19.9"),
        on("c", "4.19.9", "fast-4.19"),
        with_image(on("d", "4.18.5", "eus-4.18"), "ocp:4.18.5-aarch64"),
        on("e", "4.20.7", "candidate-4.20"),
        rosa("f", "4.19.9"),
    ];
    let server = Server::start(None, graphs);
    let run = fetch(&fleet, &format!("{}?arch=s390x&token=1", server.url()), &[]);
    let expected = [
        "ready: a 4.19.9, a 4.20.7",
        "ready: b 4.20.7",
        "ready: c 4.20.9",
        "ready: d 4.19.9, d 4.20.7",
        "done",
        "ready: f 4.20.7, clean-up",
    ];
    assert_eq!(Vec::from_iter(run.clusters().iter().map(course)), expected);
    assert_eq!(
        server.asked().join(", "),
        "eus-4.18 arm64, eus-4.20 arm64, fast-4.19 amd64, fast-4.20 amd64, stable-4.18 amd64, \
         stable-4.19 amd64, stable-4.19 multi, stable-4.20 amd64, stable-4.20 multi"
    );
    let first = server.requests.lock().unwrap()[0].to_lowercase();
    assert!(
        first.starts_with("get /graph?token=1&") && first.contains("\naccept: application/json"),
        "{first}"
    );
}

#[test]
fn a_digest_in_git_is_resolved_and_keeps_its_architecture() {
    let server = Server::start(None, graphs);
    for architecture in ["multi", "amd64"] {
        let reference = |version| format!("mirror/ocp@{}", digest(version, architecture));
        let pinned = without_status(with_image(cluster("prod", "4.18.5"), &reference("4.18.5")));
        assert_eq!(
            fetch(&[pinned], &server.url(), &[]).first()["steps"][1]["changes"][0]["value"],
            reference("4.20.7")
        );
    }
}

#[test]
fn a_failure_names_the_graph_and_the_cause_and_no_password() {
    let whole = response("200 OK", &graph(PLAIN).to_string()).unwrap();
    for (answer, cause) in [
        (response("503 Service Unavailable", "<html>"), "it answered 503 Service Unavailable"),
        (
            response("400 Bad Request", r#"{"kind": "invalid_params", "value": "no such arch"}"#),
            "it answered 400 Bad Request: no such arch",
        ),
        (response("200 OK", "<html>"), "it is not JSON"),
        (response("200 OK", r#"{"nodes": ["#), "the graph is truncated"),
        (Some(whole[..200].to_owned()), "the reply is truncated"),
    ] {
        let server = Server::start(None, move |_| answer.clone());
        let run = fetch_one(&server.url().replace("//", "//me:secret@"), &[]);
        run.assert_refused(&format!("cannot get stable-4.19 for amd64 from {}: {cause}", server.url()));
    }
    let nothing = Server::start(None, |_| response("404 Not Found", ""));
    fetch_one(&nothing.url(), &[]).assert_refused("it answered 404");
    fetch_one("example.com", &[]).assert_refused("give the URL of the graph");
}

#[test]
fn a_silent_server_times_out() {
    let server = Server::start(None, |_| None);
    fetch_one(&format!("{} --timeout 1", server.url()), &[]).assert_refused("it timed out after 1 s");
}

#[test]
fn the_proxy_is_that_of_the_scheme_unless_no_proxy_covers_the_host() {
    let (server, proxy) = (Server::start(None, graphs), Server::start(None, graphs));
    let proxy_url = format!("http://me:p%40ss@{}", proxy.address);
    for bypass in
        [&[("HTTPS_PROXY", &*proxy_url)][..], &[("HTTP_PROXY", &proxy_url), ("NO_PROXY", "127.0.0.0/8")]]
    {
        assert_eq!((fetch_one(&server.url(), bypass).code, proxy.asked().len()), (0, 0));
    }
    assert_eq!((fetch_one(&server.url(), &[("http_proxy", &proxy_url)]).code, proxy.asked().len()), (0, 2));
    let head = proxy.requests.lock().unwrap()[0].clone();
    assert!(head.contains(&server.url()) && head.contains("Basic bWU6cEBzcw=="), "{head}");
}

/// Elsewhere the system's own verifier is used, which reads no such variable.
#[cfg(target_os = "linux")]
#[test]
fn a_private_ca_is_trusted_only_once_it_is_named() {
    let [own, other] =
        ["127.0.0.1", "other"].map(|name| rcgen::generate_simple_self_signed([name.to_owned()]).unwrap());
    #[allow(deprecated, reason = "ring is the only provider that is built")]
    let config = ServerConfig::builder().with_no_client_auth();
    let key = rustls::pki_types::PrivateKeyDer::Pkcs8(own.signing_key.serialize_der().into());
    let server =
        Server::start(Some(config.with_single_cert(vec![own.cert.der().clone()], key).unwrap()), graphs);
    let trusting = |certificate: &rcgen::Certificate| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, certificate.pem()).unwrap();
        fetch_one(&server.url().replace("http", "https"), &[("SSL_CERT_FILE", file.path().to_str().unwrap())])
    };
    assert_eq!(course(&trusting(&own.cert).first()), "ready: prod 4.20.7");
    trusting(&other.cert).assert_refused("invalid peer certificate");
}
