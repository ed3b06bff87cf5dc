//! Tells a task which of the things that it waits for has woken it.

use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

/// A waker for one source of events. Polling only the sources that rang spares a session most of
/// its own work for each datagram.
pub(crate) struct Bell {
    clapper: Arc<Clapper>,
    waker: Waker,
}

struct Clapper {
    rung: AtomicBool,
    task: Waker,
}

impl Bell {
    /// Wakes the task that calls this. It starts out rung.
    pub(crate) async fn new() -> Self {
        let task = poll_fn(|cx| Poll::Ready(cx.waker().clone())).await;
        let clapper = Arc::new(Clapper { rung: true.into(), task });
        Self { waker: clapper.clone().into(), clapper }
    }

    /// If it has rung since the last answer, the context with which to poll its source.
    pub(crate) fn answer(&self) -> Option<Context<'_>> {
        self.clapper.rung.swap(false, Ordering::AcqRel).then(|| self.context())
    }

    pub(crate) fn context(&self) -> Context<'_> {
        Context::from_waker(&self.waker)
    }
}

impl Wake for Clapper {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        self.rung.store(true, Ordering::Release);
        self.task.wake_by_ref();
    }
}
