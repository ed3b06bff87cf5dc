//! What each path answers, and to whom.

use std::net::IpAddr;
use std::time::Instant;

use http_body_util::BodyExt;

use hyper::header::{self, HeaderName};
use hyper::{HeaderMap, Method, StatusCode};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::json;
use tokio_tungstenite::tungstenite::handshake::server::create_response;
use tracing::info;

use super::reply::{self, Reply, With};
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
pub(super) fn answer(
    request: &Request,
    peer: IpAddr,
    shared: &Shared,
) -> (Reply, Option<Admission>) {
    let visitor = shared.guard.inspect(peer, request.headers());
    let mut exchange = Exchange { request, visitor, shared, admission: None };
    let is_frame = request.uri().path() == ADD_ON_FRAME;
    let policy = if is_frame { ADD_ON_FRAME_POLICY } else { CONTENT_SECURITY_POLICY };
    let reply = exchange
        .route()
        .with(header::CONTENT_SECURITY_POLICY, policy)
        .with(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .with(header::REFERRER_POLICY, "same-origin");
    (reply, exchange.admission)
}

struct Exchange<'a> {
    request: &'a Request,
    visitor: Visitor,
    shared: &'a Shared,
    admission: Option<Admission>,
}

impl Exchange<'_> {
    fn route(&mut self) -> Reply {
        let shared = self.shared;
        if !matches!(*self.request.method(), Method::GET | Method::HEAD | Method::OPTIONS) {
            return reply::empty(StatusCode::METHOD_NOT_ALLOWED)
                .with(header::ALLOW, "GET, HEAD, OPTIONS");
        }
        let path = percent_decode_str(self.request.uri().path()).decode_utf8_lossy();
        let path = path.strip_prefix('/').unwrap_or(&path);
        match path.split_once('/').unwrap_or((path, "")) {
            // Load balancers ask under any name.
            ("healthz", "") => reply::text(StatusCode::OK, "ok"),
            _ if !self.visitor.known_host => {
                self.forbid("host", "This relay does not answer to that name. See --allow-host.")
            }
            ("ws", "") => self.upgrade(shared.servers.all().first()),
            ("ws", name) => self.upgrade(shared.servers.named(name)),
            ("servers.json", "") => self.across_origins(|| self.catalogue()),
            ("data", name) => self.across_origins(|| self.download(|| self.data(name))),
            ("metrics", "") => self.metrics(),
            _ => {
                self.download(|| shared.page.serve(path, self.headers()).unwrap_or_else(not_found))
            }
        }
    }

    /// Counts a reply against its visitor until its body has gone. The limits on connections cannot
    /// do that behind a proxy, where only a request tells who is asking.
    fn download(&self, reply: impl FnOnce() -> Reply) -> Reply {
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

    fn upgrade(&mut self, target: Option<&Target>) -> Reply {
        match self.visitor.origin {
            Origin::Allowed | Origin::Excused => {}
            Origin::Missing => {
                return self.forbid("origin", "An Origin is needed. See --allow-no-origin.");
            }
            Origin::Foreign => return self.forbid_origin(),
        }
        let Some(target) = target else { return not_found() };
        let Ok(upgrade) = create_response(self.request) else {
            return reply::text(StatusCode::BAD_REQUEST, "This path takes a WebSocket.");
        };
        let player = self.visitor.address;
        self.admission = Some(Player::admit(self.shared, player, target).inspect_err(|ending| {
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

    fn catalogue(&self) -> Reply {
        let servers = self.shared.servers.all().iter().map(|Target { server, .. }| {
            json!({
                "name": server.name,
                "path": format!("/ws/{}", utf8_percent_encode(&server.name, ESCAPED_IN_NAMES)),
                "practice": server.is_practice(),
                "description": server.description,
            })
        });
        let files = self.shared.data.files().iter().filter(|_| self.visitor.may_have_data);
        let data =
            files.map(|file| json!({ "name": file.name, "size": file.size, "etag": file.etag }));
        let access = &self.shared.guard.access;
        let forbidden = access.forbid_addon_permission.iter().map(|it| it.to_ascii_lowercase());
        let forbidden = forbidden.chain(access.forbid_addons.then(|| "all".into()));
        let catalogue = json!({
            "servers": servers.collect::<Vec<_>>(),
            "data": data.collect::<Vec<_>>(),
            "allowInsecure": access.allow_insecure,
            "forbiddenToAddOns": forbidden.collect::<Vec<_>>(),
        });
        reply::whole(StatusCode::OK, "application/json", catalogue.to_string().into())
            .with(header::CACHE_CONTROL, "no-store")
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

    fn forbid(&self, reason: &'static str, explanation: &str) -> Reply {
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

    fn headers(&self) -> &HeaderMap {
        self.request.headers()
    }
}

fn not_found() -> Reply {
    reply::text(StatusCode::NOT_FOUND, "Not found.")
}
