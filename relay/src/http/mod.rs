//! One HTTP connection, until it ends or becomes a WebSocket.

mod data;
mod launcher;
mod page;
mod reply;
mod routes;

use std::convert::Infallible;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use http_body_util::BodyExt;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use crate::limits::Pass;
use crate::lock;
use crate::relay::{Shared, Stopping};
use crate::session::{self, Admission, Upgraded};
use crate::stream::{MeteredTcp, Stream};
pub(crate) use data::Data;
pub use data::{Content, DataFile};
pub(crate) use page::Page;
pub use page::PageFile;

/// Bounds both a request's headers and what is queued for a slow download.
const MAX_BUFFER_BYTES: usize = 32 << 10;
/// A download that takes nothing for one whole period of this length is dropped.
const MAX_STALL: Duration = Duration::from_secs(30);

pub(crate) async fn serve(
    tcp: TcpStream,
    peer: IpAddr,
    pass: Pass,
    shared: Arc<Shared>,
    mut stopping: Stopping,
) {
    let upgrade = tokio::select! {
        // The box frees hyper's state at the upgrade, where the task would keep room for it.
        upgrade = Box::pin(converse(tcp, peer, &shared)) => upgrade,
        _ = stopping.changed() => None,
    };
    if let Some((upgraded, admission)) = upgrade {
        session::run(upgraded, admission, pass, &shared.settings.limits, &mut stopping).await;
    }
}

async fn converse(tcp: TcpStream, peer: IpAddr, shared: &Shared) -> Option<(Upgraded, Admission)> {
    let limits = &shared.settings.limits;
    let stream = secure(tcp, shared).await?;
    let admission = Mutex::new(None);
    let progress = Arc::new(AtomicBool::new(false));
    let service = service_fn(|request| {
        let (admission, progress) = (&admission, progress.clone());
        async move {
            progress.store(true, Relaxed);
            let (reply, admitted) = routes::answer(request, peer, shared).await;
            *lock(admission) = admitted;
            Ok::<_, Infallible>(reply.map(|body| {
                body.map_frame(move |frame| {
                    progress.store(true, Relaxed);
                    frame
                })
            }))
        }
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(limits.handshake_timeout)
            .max_buf_size(MAX_BUFFER_BYTES)
            .serve_connection(TokioIo::new(stream), service)
            .without_shutdown()
    );
    let parts = loop {
        tokio::select! {
            parts = &mut connection => break parts.ok()?,
            () = sleep(limits.idle_timeout.min(MAX_STALL.max(limits.handshake_timeout))) => {
                if !progress.swap(false, Relaxed) {
                    shared.metrics.refused.count("stalled");
                    return None;
                }
            }
        }
    };
    let mut stream = parts.io.into_inner();
    let Some(admission) = lock(&admission).take() else {
        let _ = timeout(session::LINGER, stream.shutdown()).await;
        return None;
    };
    Some((Upgraded { stream, early: parts.read_buf.to_vec() }, admission))
}

async fn secure(tcp: TcpStream, shared: &Shared) -> Option<Box<dyn Stream>> {
    // The relay's own limits come first, because they give a reason.
    let patience = 2 * shared.settings.limits.idle_timeout.max(MAX_STALL);
    let tcp = MeteredTcp::new(tcp, patience).ok()?;
    let Some(tls) = &shared.tls else { return Some(Box::new(tcp)) };
    let handshake = Box::pin(tls.acceptor().accept(tcp));
    match timeout(shared.settings.limits.handshake_timeout, handshake).await {
        Ok(Ok(stream)) => Some(Box::new(stream)),
        _ => {
            shared.metrics.refused.count("tls");
            None
        }
    }
}
