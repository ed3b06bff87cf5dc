//! The thread that carries every player's datagrams.
//!
//! It waits on the sockets itself: a task for each player would cost a tenth more for each datagram.
//! A turn reads every socket that is ready and only then sends, since the kernel's work costs less
//! when like follows like.

use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use mio::{Events, Poll, Token, Waker};
use slab::Slab;
use tracing::{error, warn};

use crate::config::Limits;
use crate::ending::Ending;
use crate::session::{Next, Session, Side};

const ORDERS: Token = Token(usize::MAX);
const EVENTS_A_TURN: usize = 1024;
/// Time limits are looked at four times within the idle timeout, but between these bounds.
const SHORTEST_ROUND: Duration = Duration::from_millis(10);
const LONGEST_ROUND: Duration = Duration::from_secs(1);

/// Dropping it drops every player, and so sends their wills.
pub(crate) struct Switchboard {
    orders: mpsc::Sender<Order>,
    waker: Arc<Waker>,
}

enum Order {
    Take(Box<Session>),
    CloseAll,
    Quit,
}

impl Switchboard {
    pub(crate) fn start(limits: &Limits) -> io::Result<Self> {
        let poll = Poll::new()?;
        let waker = Arc::new(Waker::new(poll.registry(), ORDERS)?);
        let (orders, inbox) = mpsc::channel();
        let operator = Operator {
            poll,
            inbox,
            _waker: waker.clone(),
            sessions: Slab::new(),
            unfinished: Vec::new(),
            heard: Default::default(),
            round: (limits.idle_timeout / 4).clamp(SHORTEST_ROUND, LONGEST_ROUND),
            is_closing: false,
        };
        thread::Builder::new().name("switchboard".into()).spawn(|| {
            operator.run().unwrap_or_else(|cause| error!(%cause, "cannot wait for datagrams"));
        })?;
        Ok(Self { orders, waker })
    }

    pub(crate) fn take(&self, session: Session) {
        self.order(Order::Take(Box::new(session)));
    }

    /// Tells every player, now and to come, that the relay is shutting down.
    pub(crate) fn close_all(&self) {
        self.order(Order::CloseAll);
    }

    fn order(&self, order: Order) {
        let _ = self.orders.send(order);
        let _ = self.waker.wake();
    }
}

impl Drop for Switchboard {
    fn drop(&mut self) {
        self.order(Order::Quit);
    }
}

struct Operator {
    poll: Poll,
    inbox: mpsc::Receiver<Order>,
    /// Kept, since dropping the last copy would take back its wake-up.
    _waker: Arc<Waker>,
    sessions: Slab<Session>,
    /// Sockets that had more input than one turn takes.
    unfinished: Vec<Token>,
    /// The sockets that this turn has read, by side.
    heard: [Vec<Token>; 2],
    round: Duration,
    is_closing: bool,
}

impl Operator {
    fn run(mut self) -> io::Result<()> {
        let mut events = Events::with_capacity(EVENTS_A_TURN);
        let mut last_round = Instant::now();
        loop {
            let patience = if self.unfinished.is_empty() { self.round } else { Duration::ZERO };
            match self.poll.poll(&mut events, (!self.sessions.is_empty()).then_some(patience)) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                outcome => outcome?,
            }
            let now = Instant::now();
            let mut unfinished = std::mem::take(&mut self.unfinished);
            for event in &events {
                match event.token() {
                    ORDERS if !self.obey(now) => return Ok(()),
                    ORDERS => {}
                    token => self.serve(token, event.is_read_closed() || event.is_error(), now),
                }
            }
            unfinished.sort_unstable();
            unfinished.dedup();
            unfinished.into_iter().for_each(|token| self.serve(token, false, now));
            self.pass_on(now);
            if now - last_round >= self.round {
                last_round = now;
                self.sessions.retain(|key, session| {
                    if session.is_idle(now) {
                        session.end(Ending::Idle, now);
                        self.unfinished.push(token_of(key, Side::Player));
                    }
                    !session.has_lingered(now)
                });
            }
        }
    }

    /// Says whether to go on.
    fn obey(&mut self, now: Instant) -> bool {
        for order in self.inbox.try_iter() {
            match order {
                Order::Take(mut session) => {
                    let key = self.sessions.vacant_key();
                    match session.register(self.poll.registry(), |side| token_of(key, side)) {
                        Ok(()) => _ = self.sessions.insert(*session),
                        Err(cause) => {
                            warn!(%cause, "cannot wait on a player's sockets");
                            session.end(Ending::NoSocket, now);
                            // No event will come, so this is the one chance to say why.
                            session.serve(Side::Player, false, now);
                        }
                    }
                }
                Order::CloseAll => self.is_closing = true,
                Order::Quit => return false,
            }
        }
        if self.is_closing {
            for (key, session) in &mut self.sessions {
                session.end(Ending::Shutdown, now);
                self.unfinished.push(token_of(key, Side::Player));
            }
        }
        true
    }

    fn serve(&mut self, token: Token, has_hung_up: bool, now: Instant) {
        self.heard[token.0 % 2].push(token);
        self.visit(token, |session, side| session.serve(side, has_hung_up, now));
    }

    fn pass_on(&mut self, now: Instant) {
        let mut heard = std::mem::take(&mut self.heard);
        for token in heard.iter_mut().flat_map(|tokens| tokens.drain(..)) {
            self.visit(token, |session, side| session.pass_on(side, now));
        }
        self.heard = heard;
    }

    /// A token can outlive its session. Its successor then merely finds nothing to read or send.
    fn visit(&mut self, token: Token, act: impl FnOnce(&mut Session, Side) -> Next) {
        let (key, side) = (token.0 / 2, [Side::Player, Side::Server][token.0 % 2]);
        let Some(session) = self.sessions.get_mut(key) else { return };
        // A panic in one session must not take the others with it.
        match catch_unwind(AssertUnwindSafe(|| act(session, side))) {
            Ok(Next::Wait) => {}
            Ok(Next::Again) => self.unfinished.push(token),
            Ok(Next::Done) | Err(_) => drop(self.sessions.remove(key)),
        }
    }
}

fn token_of(key: usize, side: Side) -> Token {
    Token(2 * key + side as usize)
}
