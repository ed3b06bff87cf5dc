//! The relay against websocat, with one player, 200 and 2,000. Linux only: it reads `/proc`.
//!
//! `WEBSOCAT` is websocat's path. The last line of output is one flat JSON object.

use std::net::{SocketAddr, TcpListener, UdpSocket};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use futures_util::{SinkExt, StreamExt, future};
use serde_json::{Map, Value};
use tokio::net::TcpStream;
use tokio::time::{sleep, sleep_until, timeout};
use tokio_tungstenite::tungstenite::{Message, protocol::WebSocketConfig};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

/// The two programs take turns, so that a change in the machine's load falls on both.
const ROUNDS: usize = 15;
/// Many, since one player's round trip depends on which cores the programs happen to be on.
const LONE_ROUNDS: usize = 120;
const ROUND_TRIPS_PER_ROUND: usize = 1000;
const TICKS_PER_ROUND: usize = 10;
const FEW_PLAYERS: usize = 200;
const PLAYERS: usize = 2000;
/// Each player sends a datagram, and gets one, this often.
const TICK: Duration = Duration::from_millis(100);
/// An acknowledgement, movement twice, and the largest that ACE sends.
const DATAGRAM_BYTES: [usize; 4] = [24, 100, 140, 484];
/// Room for a datagram from every player, so that the echo server itself loses none.
const ECHO_BUFFER_BYTES: usize = 4 << 20;
const PATIENCE: Duration = Duration::from_secs(10);

type Socket = WebSocketStream<TcpStream>;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    // `cargo test --all-targets` runs this too, without the flag.
    if !env::args().any(|arg| arg == "--bench") {
        return;
    }
    let websocat = env::var("WEBSOCAT").expect("set WEBSOCAT to the path of websocat");
    let needed = 2 * PLAYERS as u64 + 500;
    assert!(
        rlimit::increase_nofile_limit(needed).unwrap() >= needed,
        "raise ulimit -n to {needed}"
    );
    let load = fs::read_to_string("/proc/loadavg").expect("this benchmark needs Linux");
    let server = start_echo_server();

    let subjects = [Subject::relay(server).await, Subject::websocat(&websocat, server).await];
    let empty_bytes = subjects.each_ref().map(Subject::resident_bytes);
    let mut players = [subjects[0].connect().await, subjects[1].connect().await];
    let mut contest = async |rounds, count, ticks, tick| {
        let mut plays = [Vec::new(), Vec::new()];
        for turn in (0..rounds).flat_map(|round| [round % 2, 1 - round % 2]) {
            plays[turn].push(play(&subjects[turn], &mut players[turn], count, ticks, tick).await);
        }
        plays
    };
    let lone = contest(LONE_ROUNDS, 1, ROUND_TRIPS_PER_ROUND, Duration::ZERO).await;
    let few = contest(ROUNDS, FEW_PLAYERS, TICKS_PER_ROUND, TICK).await;
    let all = contest(ROUNDS, PLAYERS, TICKS_PER_ROUND, TICK).await;

    let mut figures = Map::new();
    let mut put = |name: &str, figure: f64| {
        figures.insert(name.into(), ((figure * 1000.0).round() / 1000.0).into());
    };
    let medians = |plays: &[Vec<Play>; 2], figure: Figure| {
        plays.each_ref().map(|plays| percentile(plays.iter().map(figure), 50))
    };
    for (name, [ours, theirs]) in [
        ("p50", medians(&lone, |play| play.round_trip_us(50))),
        ("cpu", medians(&all, |play| play.cpu_us)),
        ("cpu_at_1", medians(&lone, |play| play.cpu_us)),
        ("cpu_at_200", medians(&few, |play| play.cpu_us)),
        ("p50_at_2000", medians(&all, |play| play.round_trip_us(50))),
        ("p99_at_2000", medians(&all, |play| play.round_trip_us(99))),
    ] {
        put(&format!("relay_{name}_us"), ours);
        put(&format!("websocat_{name}_us"), theirs);
        put(&format!("relay_{name}_over_websocat"), ours / theirs);
    }
    put("relay_load_average", load.split(' ').next().unwrap().parse().unwrap());
    for (index, name) in ["relay", "websocat"].into_iter().enumerate() {
        let lost: usize = all[index].iter().map(|play| play.lost).sum();
        let bytes = (subjects[index].resident_bytes() - empty_bytes[index]) / PLAYERS;
        let rate = medians(&all, |play| play.datagrams_per_second)[index] as u64;
        figures.insert(format!("{name}_lost_at_2000"), lost.into());
        figures.insert(format!("{name}_bytes_per_connection"), bytes.into());
        figures.insert(format!("{name}_datagrams_per_second_at_2000"), rate.into());
    }
    println!("{}", Value::Object(figures));
}

type Figure = fn(&Play) -> f64;

struct Play {
    lost: usize,
    round_trips_us: Vec<f64>,
    /// For each datagram carried.
    cpu_us: f64,
    datagrams_per_second: f64,
}

impl Play {
    fn round_trip_us(&self, percent: usize) -> f64 {
        percentile(self.round_trips_us.iter().copied(), percent)
    }
}

/// `count` players send once a tick, spread evenly over it. One whose echo does not come back
/// intact stops, and the rest of their datagrams count as lost.
async fn play(
    subject: &Subject,
    players: &mut Vec<Socket>,
    count: usize,
    ticks: usize,
    tick: Duration,
) -> Play {
    let (start, cpu_before) = (Instant::now(), subject.cpu_us());
    let tasks = players.drain(..count).enumerate().map(|(index, mut player)| {
        tokio::spawn(async move {
            let mut due = start + tick * index as u32 / count as u32;
            let mut round_trips = Vec::new();
            for n in index..index + ticks {
                if due > Instant::now() {
                    sleep_until(due.into()).await;
                }
                due += tick;
                let Some(time) = round_trip(&mut player, n).await else { break };
                round_trips.push(time);
            }
            (player, round_trips)
        })
    });
    let mut round_trips_us = Vec::new();
    for finished in future::join_all(tasks).await {
        let (player, round_trips) = finished.unwrap();
        players.push(player);
        round_trips_us.extend(round_trips);
    }
    let datagrams = (2 * round_trips_us.len()) as f64;
    Play {
        lost: count * ticks - round_trips_us.len(),
        round_trips_us,
        cpu_us: (subject.cpu_us() - cpu_before) / datagrams,
        datagrams_per_second: datagrams / start.elapsed().as_secs_f64(),
    }
}

/// In microseconds. websocat carries the port as two more bytes of the datagram.
async fn round_trip(player: &mut Socket, n: usize) -> Option<f64> {
    let datagram = vec![n as u8; DATAGRAM_BYTES[n % DATAGRAM_BYTES.len()]];
    let message = Message::binary([&9000u16.to_be_bytes(), &*datagram].concat());
    let start = Instant::now();
    player.send(message.clone()).await.ok()?;
    let echo = timeout(PATIENCE, player.next()).await.ok()??.ok()?;
    (echo == message).then(|| start.elapsed().as_secs_f64() * 1e6)
}

fn percentile(values: impl IntoIterator<Item = f64>, percent: usize) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() * percent / 100]
}

fn start_echo_server() -> SocketAddr {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let options = socket2::SockRef::from(&socket);
    options.set_recv_buffer_size(ECHO_BUFFER_BYTES).unwrap();
    if options.recv_buffer_size().unwrap() < ECHO_BUFFER_BYTES {
        eprintln!(
            "net.core.rmem_max is under {ECHO_BUFFER_BYTES}: the echo server may lose datagrams"
        );
    }
    let address = socket.local_addr().unwrap();
    thread::spawn(move || {
        let mut datagram = [0; 1024];
        while let Ok((length, sender)) = socket.recv_from(&mut datagram) {
            socket.send_to(&datagram[..length], sender).unwrap();
        }
    });
    address
}

/// A program under measurement.
struct Subject {
    child: Child,
    address: SocketAddr,
}

impl Subject {
    async fn relay(server: SocketAddr) -> Self {
        Self::start(env!("CARGO_BIN_EXE_portalspace-relay"), |address| {
            // Every player here has the same address, and the lone one does not pause.
            let limits = [
                "connections-per-address",
                "connections-per-minute",
                "datagrams-per-second",
                "bytes-per-second",
            ];
            let limits = limits.map(|limit| format!("--max-{limit}=1000000000"));
            [&limits[..], &[format!("--listen={address}"), format!("--server={server}")]].concat()
        })
        .await
    }

    async fn websocat(program: &str, server: SocketAddr) -> Self {
        Self::start(program, |address| {
            vec!["-b".into(), "-E".into(), format!("ws-l:{address}"), format!("udp:{server}")]
        })
        .await
    }

    async fn start(program: &str, flags: impl FnOnce(SocketAddr) -> Vec<String>) -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut command = Command::new(program);
        command.args(flags(address)).stdout(Stdio::null()).stderr(Stdio::null());
        let child = command.spawn().unwrap_or_else(|cause| panic!("cannot run {program}: {cause}"));
        let (subject, started) = (Self { child, address }, Instant::now());
        while TcpStream::connect(address).await.is_err() {
            assert!(started.elapsed() < PATIENCE, "{program} did not start listening");
            sleep(Duration::from_millis(10)).await;
        }
        subject
    }

    /// Players who have each had one echo.
    async fn connect(&self) -> Vec<Socket> {
        let config = WebSocketConfig::default().read_buffer_size(2048);
        let mut players = Vec::new();
        for n in 0..PLAYERS {
            let stream = TcpStream::connect(self.address).await.unwrap();
            stream.set_nodelay(true).unwrap();
            let url = format!("ws://{}/ws", self.address);
            let (mut player, _) =
                client_async_with_config(url, stream, Some(config)).await.unwrap();
            round_trip(&mut player, n).await.expect("an echo");
            players.push(player);
        }
        players
    }

    /// User and system time of all its threads.
    fn cpu_us(&self) -> f64 {
        let threads = fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap();
        let nanoseconds = threads.filter_map(|thread| {
            let figures = fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()?;
            figures.split(' ').next()?.parse::<f64>().ok()
        });
        let total = nanoseconds.sum::<f64>() / 1000.0;
        assert!(total > 0.0, "this kernel has no /proc/PID/schedstat");
        total
    }

    fn resident_bytes(&self) -> usize {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<usize>().unwrap() * 1024
    }
}

impl Drop for Subject {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
