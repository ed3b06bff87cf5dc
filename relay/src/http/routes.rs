//! What each path answers, and to whom.

use std::net::IpAddr;
use std::time::Instant;

use http_body_util::BodyExt;

use hyper::body::Incoming;
use hyper::header::{self, HeaderName};
use hyper::{HeaderMap, Method, StatusCode};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::handshake::server::create_response;
use tracing::info;

use super::data::OpenFile;
use super::reply::{self, Reply, With};
use crate::Server;
use crate::guard::{Origin, Visitor};
use crate::relay::Shared;
use crate::servers::Target;
use crate::session::{Admission, Player};

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; \
    worker-src 'self'; connect-src 'self'; style-src 'self'; font-src 'self'; \
    manifest-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; \
    frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// The document that add-ons run under. Its script narrows this further before it starts one.
const ADD_ON_FRAME: &str = "/addons/sandbox/frame.html";
const ADD_ON_FRAME_POLICY: &str = "sandbox allow-scripts; default-src 'none'; \
    script-src 'self' blob:; worker-src blob:; frame-ancestors 'self'";
const ESCAPED_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const MAX_LOGGED_HEADER_BYTES: usize = 200;

type Request = hyper::Request<()>;

/// The admission is there when the reply is an upgrade.
pub(super) async fn answer(
    request: hyper::Request<Incoming>,
    peer: IpAddr,
    shared: &Shared,
) -> (Reply, Option<Admission>) {
    let (head, body) = request.into_parts();
    let request = &Request::from_parts(head, ());
    let visitor = shared.guard.inspect(peer, request.headers());
    let mut exchange = Exchange { request, visitor, shared, admission: None };
    let is_frame = request.uri().path() == ADD_ON_FRAME;
    let policy = if is_frame { ADD_ON_FRAME_POLICY } else { CONTENT_SECURITY_POLICY };
    let reply = exchange
        .route(body)
        .await
        .with(header::CONTENT_SECURITY_POLICY, policy)
        .with(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .with(header::REFERRER_POLICY, "same-origin");
    (reply, exchange.admission)
}

pub(super) struct Exchange<'a> {
    pub request: &'a Request,
    pub visitor: Visitor,
    pub shared: &'a Shared,
    admission: Option<Admission>,
}

impl Exchange<'_> {
    async fn route(&mut self, body: Incoming) -> Reply {
        let shared = self.shared;
        let path = percent_decode_str(self.request.uri().path()).decode_utf8_lossy();
        let path = path.strip_prefix('/').unwrap_or(&path);
        match path.split_once('/').unwrap_or((path, "")) {
            ("launcher", action) => self.act(action, body).await,
            _ if !matches!(
                *self.request.method(),
                Method::GET | Method::HEAD | Method::OPTIONS
            ) =>
            {
                reply::empty(StatusCode::METHOD_NOT_ALLOWED)
                    .with(header::ALLOW, "GET, HEAD, OPTIONS")
            }
            // Load balancers ask under any name.
            ("healthz", "") => reply::text(StatusCode::OK, "ok"),
            _ if !self.visitor.known_host => {
                self.forbid("host", "This relay does not answer to that name. See --allow-host.")
            }
            ("ws", name) => self.upgrade(name).await,
            ("servers.json", "") => {
                let players_servers = self.players_servers().await;
                self.across_origins(|| self.catalogue(&players_servers))
            }
            ("found", name) => self.found_file(name).await,
            ("data", name) => self.across_origins(|| self.download(|| self.data(name))),
            ("metrics", "") => self.metrics(),
            _ => {
                self.download(|| shared.page.serve(path, self.headers()).unwrap_or_else(not_found))
            }
        }
    }

    /// Counts a reply against its visitor until its body has gone. The limits on connections cannot
    /// do that behind a proxy, where only a request tells who is asking.
    pub(super) fn download(&self, reply: impl FnOnce() -> Reply) -> Reply {
        let Shared { guard, downloads, metrics, .. } = self.shared;
        let counted = Some(self.visitor.address).filter(|&address| !guard.is_proxy(address));
        match downloads.admit(counted, Instant::now()) {
            Ok(pass) => reply().map(|body| {
                let hold = move |frame| {
                    let _held = &pass;
                    frame
                };
                body.map_frame(hold).boxed_unsync()
            }),
            Err(ending) => {
                metrics.refused.count("downloads");
                reply::text(StatusCode::SERVICE_UNAVAILABLE, ending.sentence())
                    .with(header::CONNECTION, "close")
            }
        }
    }

    async fn upgrade(&mut self, name: &str) -> Reply {
        match self.visitor.origin {
            Origin::Allowed | Origin::Excused => {}
            Origin::Missing => {
                return self.forbid("origin", "An Origin is needed. See --allow-no-origin.");
            }
            Origin::Foreign => return self.forbid_origin(),
        }
        let servers = &self.shared.servers;
        let own = if name.is_empty() { servers.all().first() } else { servers.named(name) };
        let mut chosen = None;
        if own.is_none() && self.is_from_own_page() {
            chosen = self.players_servers().await.into_iter().find(|it| it.is_named(name));
        }
        let Ok(upgrade) = create_response(self.request) else {
            return match own.is_some() || chosen.is_some() {
                true => reply::text(StatusCode::BAD_REQUEST, "This path takes a WebSocket."),
                false => not_found(),
            };
        };
        let player = self.visitor.address;
        let admit = |target: &Target| Player::admit(self.shared, player, target);
        let admission = match (own, chosen) {
            (Some(target), _) => admit(target),
            (None, Some(server)) => servers.aim_at(server).await.and_then(|it| admit(&it)),
            (None, None) => return not_found(),
        };
        self.admission = Some(admission.inspect_err(|ending| {
            if self.may_log_refusal() {
                info!(%player, reason = ending.label(), "refused");
            }
            self.shared.metrics.refused.count(ending.label());
        }));
        upgrade.map(|()| reply::empty(StatusCode::SWITCHING_PROTOCOLS).into_body())
    }

    /// Lets pages on the allowed origins read the reply.
    fn across_origins(&self, reply: impl FnOnce() -> Reply) -> Reply {
        if self.visitor.origin == Origin::Foreign {
            return self.forbid_origin();
        }
        let mut reply = if self.request.method() == Method::OPTIONS {
            reply::empty(StatusCode::NO_CONTENT)
                .with(header::ACCESS_CONTROL_ALLOW_METHODS, "GET, HEAD")
                .with(header::ACCESS_CONTROL_ALLOW_HEADERS, "Range, If-Range, If-None-Match")
                .with(header::ACCESS_CONTROL_MAX_AGE, 86_400)
        } else {
            reply()
                .with(header::ACCESS_CONTROL_EXPOSE_HEADERS, "Accept-Ranges, Content-Range, ETag")
        };
        if let Some(origin) = self.headers().get(header::ORIGIN) {
            reply.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin.clone());
        }
        reply.with(header::VARY, "Origin")
    }

    fn catalogue(&self, players_servers: &[Server]) -> Reply {
        let own = self.shared.servers.all().iter().map(|target| &target.server);
        let servers = own.chain(players_servers).map(listing);
        let files = self.shared.data.files().iter().filter(|_| self.visitor.may_have_data);
        let data = files.map(OpenFile::listing);
        let access = &self.shared.guard.access;
        let forbidden = access.forbid_addon_permission.iter().map(|it| it.to_ascii_lowercase());
        let forbidden = forbidden.chain(access.forbid_addons.then(|| "all".into()));
        let mut catalogue = json!({
            "servers": servers.collect::<Vec<_>>(),
            "data": data.collect::<Vec<_>>(),
            "allowInsecure": access.allow_insecure,
            "forbiddenToAddOns": forbidden.collect::<Vec<_>>(),
        });
        if self.launcher().is_some() {
            catalogue["launcher"] = true.into();
        }
        if self.shared.data_is_for_practice {
            catalogue["dataIsForPractice"] = true.into();
        }
        reply::json(&catalogue)
    }

    fn data(&self, name: &str) -> Reply {
        if !self.visitor.may_have_data {
            return self.forbid("data", "This relay does not share data files. See --share-data.");
        }
        self.shared
            .data
            .serve(name, self.request.uri().query(), self.headers())
            .unwrap_or_else(not_found)
    }

    fn metrics(&self) -> Reply {
        if !self.visitor.may_have_metrics {
            return self.forbid("metrics", "Metrics are private. See --metrics-from.");
        }
        let Shared { metrics, players, http_connections, .. } = self.shared;
        let text = metrics.render(players.open(), http_connections.open());
        reply::whole(StatusCode::OK, "text/plain; version=0.0.4", text.into())
    }

    fn forbid_origin(&self) -> Reply {
        self.forbid("origin", "Pages from that site may not use this relay. See --allow-origin.")
    }

    pub(super) fn forbid(&self, reason: &'static str, explanation: &str) -> Reply {
        let shown = |name: HeaderName| {
            let value = self.headers().get(name)?.as_bytes();
            Some(value[..value.len().min(MAX_LOGGED_HEADER_BYTES)].escape_ascii().to_string())
        };
        if self.may_log_refusal() {
            let (host, origin) = (shown(header::HOST), shown(header::ORIGIN));
            info!(player = %self.visitor.address, reason, host, origin, "refused");
        }
        self.shared.metrics.refused.count(reason);
        reply::text(StatusCode::FORBIDDEN, explanation)
    }

    fn may_log_refusal(&self) -> bool {
        let Shared { logged_refusals, metrics, .. } = self.shared;
        let may = logged_refusals.admit(Some(self.visitor.address), Instant::now()).is_ok();
        metrics.unlogged_refusals.add(usize::from(!may));
        may
    }

    pub(super) fn headers(&self) -> &HeaderMap {
        self.request.headers()
    }
}

/// An operator's addresses stay private. A player is shown those that they could have typed.
fn listing(server: &Server) -> Value {
    let entry = &server.entry;
    let mut listing = json!(entry.details);
    listing["name"] = json!(entry.name);
    listing["path"] = json!(format!("/ws/{}", utf8_percent_encode(&entry.name, ESCAPED_IN_NAMES)));
    listing["practice"] = json!(server.is_practice());
    listing["description"] = json!(entry.description);
    if let Some(source) = server.players_source() {
        listing["source"] = json!(source);
        listing["address"] = json!(entry.address());
    }
    listing
}

pub(super) fn not_found() -> Reply {
    reply::text(StatusCode::NOT_FOUND, "Not found.")
}
