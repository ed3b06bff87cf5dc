//! The routes that only a launcher's own page has.

use std::sync::Arc;

use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::{Method, StatusCode, header};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::reply::{self, Reply, With};
use super::routes::{Exchange, not_found};
use super::{Content, Data, DataFile};
use crate::config::{MAX_FILE_BYTES, abridge};
use crate::guard::Origin;
use crate::{Launcher, Server};

const NOT_FOR_VISITORS: &str = "Only a launcher's own page, on its own machine, may ask that.";

impl Exchange<'_> {
    /// `None` for anybody but the player at this machine.
    pub(super) fn launcher(&self) -> Option<Arc<dyn Launcher>> {
        self.shared.launcher.clone().filter(|_| self.visitor.is_at_machine)
    }

    /// A browser names the page behind every POST and WebSocket, so those need an Origin as well.
    /// A relay that has a launcher allows no origin but its own.
    pub(super) fn is_from_own_page(&self) -> bool {
        self.visitor.origin == Origin::Allowed
    }

    pub(super) async fn players_servers(&self) -> Vec<Server> {
        let Some(launcher) = self.launcher() else { return Vec::new() };
        spawn_blocking(move || launcher.servers()).await.unwrap_or_default()
    }

    pub(super) async fn act(&self, action: &str, body: Incoming) -> Reply {
        let Some(launcher) = self.launcher().filter(|_| self.is_from_own_page()) else {
            return self.forbid("launcher", NOT_FOR_VISITORS);
        };
        if self.request.method() != Method::POST {
            return reply::empty(StatusCode::METHOD_NOT_ALLOWED).with(header::ALLOW, "POST");
        }
        let patience = self.shared.settings.limits.handshake_timeout;
        let body = match timeout(patience, Limited::new(body, MAX_FILE_BYTES).collect()).await {
            Ok(Ok(body)) => body.to_bytes(),
            Ok(Err(_)) => {
                return reply::text(StatusCode::PAYLOAD_TOO_LARGE, "It is over 4 MiB, or cut off.");
            }
            Err(_) => return reply::text(StatusCode::REQUEST_TIMEOUT, "It came too slowly."),
        };
        let action = action.to_owned();
        match spawn_blocking(move || launcher.act(&action, &body)).await {
            Ok(Ok(answer)) => reply::json(&answer),
            Ok(Err(cause)) => reply::text(StatusCode::BAD_REQUEST, abridge(&cause)),
            Err(cause) => reply::text(StatusCode::INTERNAL_SERVER_ERROR, cause),
        }
    }

    /// The file is open for this request alone, since the game's own client also needs it.
    pub(super) async fn found_file(&self, name: &str) -> Reply {
        let Some(launcher) = self.launcher() else {
            return self.forbid("launcher", NOT_FOR_VISITORS);
        };
        let wanted = name.to_owned();
        let open = move || {
            let content = Content::Path(launcher.found_file(&wanted)?);
            Data::open(vec![DataFile { name: wanted, content }]).ok()
        };
        let Ok(Some(data)) = spawn_blocking(open).await else { return not_found() };
        let query = self.request.uri().query();
        self.download(|| data.serve(name, query, self.headers()).unwrap_or_else(not_found))
    }
}
