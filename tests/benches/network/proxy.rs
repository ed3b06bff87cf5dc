//! Puts a relay on loopback as far away as a real one.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{Arc, Mutex, mpsc},
    thread,
    time::{Duration, Instant},
};

#[derive(Clone, Copy, Default)]
pub(crate) struct Link {
    pub(crate) round_trip: Duration,
    /// Each way, for all connections together.
    pub(crate) bits_a_second: Option<f64>,
}

/// Gives the proxy's URL. A new connection costs one more round trip, as TCP's handshake does.
pub(crate) fn before(url: &str, link: Link) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (own, address) = (listener.local_addr().unwrap(), url.replace("http://", ""));
    thread::spawn(move || {
        let [up, down] = [(); 2].map(|()| Arc::new(Mutex::new(Instant::now())));
        for page in listener.incoming().flatten() {
            let Ok(relay) = TcpStream::connect(&address) else { break };
            let open_at = Instant::now() + link.round_trip;
            for (from, to, free_at) in [(&page, &relay, &up), (&relay, &page, &down)] {
                let (from, to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                let (free_at, (sender, pieces)) = (free_at.clone(), mpsc::channel());
                thread::spawn(move || take(from, link, open_at, &free_at, &sender));
                thread::spawn(move || deliver(to, &pieces));
            }
        }
    });
    format!("http://{own}")
}

/// Bytes, and when they arrive.
type Piece = (Instant, Vec<u8>);

/// `free_at` is when the line will have carried all that it has been given.
fn take(
    mut from: TcpStream,
    link: Link,
    open_at: Instant,
    free_at: &Mutex<Instant>,
    to: &mpsc::Sender<Piece>,
) {
    let mut buffer = vec![0; 1 << 16];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        let seconds = link.bits_a_second.map_or(0.0, |rate| 8.0 * length as f64 / rate);
        let mut free_at = free_at.lock().unwrap();
        *free_at = free_at.max(Instant::now()) + Duration::from_secs_f64(seconds);
        if to.send((free_at.max(open_at) + link.round_trip / 2, buffer[..length].to_vec())).is_err()
        {
            break;
        }
    }
}

fn deliver(mut to: TcpStream, pieces: &mpsc::Receiver<Piece>) -> io::Result<()> {
    to.set_nodelay(true)?;
    for (due, bytes) in pieces {
        thread::sleep(due.saturating_duration_since(Instant::now()));
        to.write_all(&bytes)?;
    }
    to.shutdown(Shutdown::Both)
}
