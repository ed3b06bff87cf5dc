//! Keys, hashes, packets and login requests that ACE's own code wrote or read.

use std::net::SocketAddr;

use portalspace_base::codec::Codec;
use portalspace_fixtures::{capture, json_lines};
use portalspace_protocol::transport::*;
use serde_json::Value;

use super::{number, unhex};

/// The cases of one kind, of which there must be some.
fn cases(file: &str, kind: &str) -> Vec<Value> {
    let mut cases = json_lines(&format!("wire/{file}.jsonl"));
    cases.retain(|case| case["name"].as_str().unwrap().starts_with(kind));
    assert!(!cases.is_empty(), "no {kind} in {file}");
    println!("{file} {kind}: {} cases compared, 0 skipped", cases.len());
    cases
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().into()
}

fn numbers(list: &Value) -> Vec<u32> {
    list.as_array().unwrap().iter().map(number).collect()
}

#[test]
fn key_streams_match() {
    for case in cases("primitives", "ISAAC/") {
        let mut keys = KeyStream::new(number(&case["fields"]["seed"]));
        let count: usize = number(&case["fields"]["count"]);
        let ours: Vec<u8> = (0..count).flat_map(|_| keys.next_key().to_le_bytes()).collect();
        assert_eq!(ours, unhex(&case["hex"]), "{}", case["name"]);
    }
}

#[test]
fn hashes_match() {
    for case in cases("primitives", "Hash32/") {
        assert_eq!(hash32(&unhex(&case["hex"])), number::<u32>(&case["fields"]["hash"]));
    }
}

#[test]
fn passwords_are_read_as_ace_reads_them_and_written_so_that_it_can() {
    let empty = LoginRequest::new("a", "").to_bytes();
    let head = &empty[..empty.len() - 4];
    for case in cases("primitives", "String32L/") {
        let (bytes, value) = (unhex(&case["hex"]), text(&case["fields"]["value"]));
        let misread = case.get("ace_reads_back");
        let expected = misread.map_or(value.clone(), |read| text(&read["value"]));
        let read = LoginRequest::from_bytes(&[head, &bytes].concat()).unwrap();
        assert!(read.credential == Credential::Password(expected), "{}", case["name"]);

        // Where there is a choice of prefix, ours is the shortest.
        let shortest = [0, 255].iter().filter(|&&limit| value.len() > limit).count();
        if case["fields"]["prefix_bytes"] == shortest {
            let written = LoginRequest::new("a", &value).to_bytes();
            assert_eq!(written[head.len()..], bytes, "{}", case["name"]);
        }
    }
}

#[test]
fn login_requests_match() {
    for case in cases("client", "LoginRequest/") {
        let fields = &case["fields"];
        let request = LoginRequest {
            version: text(&fields["ClientVersion"]),
            flags: number(&fields["authFlags"]),
            timestamp: number(&fields["Timestamp"]),
            account: text(&fields["Account"]),
            log_in_as: text(&fields["accountToLoginAs"]),
            credential: match (fields.get("Password"), fields.get("GlsTicket")) {
                (Some(password), _) => Credential::Password(text(password)),
                (_, Some(ticket)) => Credential::Ticket(text(ticket)),
                _ => Credential::None,
            },
        };
        assert_eq!(request.to_bytes(), unhex(&case["hex"]), "{}", case["name"]);
        let packet = Packet::with(Section::LoginRequest(Box::new(request)));
        assert_eq!(Packet::decode(&unhex(&case["packet"])).as_ref(), Ok(&packet));
        assert_eq!(packet.encode(), unhex(&case["packet"]), "{}", case["name"]);
    }
}

/// The sections that `fields` names, in wire order.
fn sections(fields: &Value) -> Vec<Section> {
    let eight = |v: &Value| <[u8; 8]>::try_from(unhex(v)).unwrap();
    let code = |v: &Value| v.is_string().then(|| eight(v));
    let float = |v: &Value| v.as_f64().unwrap() as f32;
    // The vectors name the two halves of a section; the capture lists them.
    let half = |v: &Value, name: &str, at: usize| v.get(name).unwrap_or(&v[at]).clone();
    let section = |(name, v): (&String, &Value)| {
        Some(match name.as_str() {
            "ServerSwitch" => Section::ServerSwitch(eight(v)),
            "Referral" => {
                let host: std::net::Ipv4Addr = text(&v["host"]).parse().unwrap();
                let mut bytes = [0; 32];
                bytes[..8].copy_from_slice(&number::<u64>(&v["worldConnectionKey"]).to_le_bytes());
                bytes[10..12].copy_from_slice(&number::<u16>(&v["port"]).to_be_bytes());
                bytes[12..16].copy_from_slice(&host.octets());
                (bytes[8], bytes[24]) = (2, 0x18); // ACE's constants: IPv4, and a server id.
                Section::Referral(bytes)
            }
            "RequestRetransmit" => Section::RequestRetransmit(numbers(v)),
            "RejectRetransmit" => Section::RejectRetransmit(numbers(v)),
            "AckSequence" => Section::Ack(number(v)),
            "Disconnect" => Section::Disconnect,
            "WorldLoginRequest" => Section::WorldLoginRequest(number(v)),
            "ConnectRequest" => Section::ConnectRequest(Offer {
                server_time: v["serverTime"].as_f64().unwrap(),
                cookie: number(&v["cookie"]),
                client_id: number(&v["clientId"]),
                server_seed: number(&v["isaacServerSeed"]),
                client_seed: number(&v["isaacClientSeed"]),
                padding: 0,
            }),
            "ConnectResponse" => Section::ConnectResponse(number(v)),
            "NetError" => Section::NetError(code(v)),
            "NetErrorDisconnect" => Section::NetErrorDisconnect(code(v)),
            "CICMDCommand" => Section::Command(eight(v)),
            "TimeSync" => Section::TimeSync(v.as_f64().unwrap()),
            "EchoRequest" => Section::EchoRequest(float(v)),
            "EchoResponse" if v.is_string() => {
                Section::EchoResponse(Codec::from_bytes(&eight(v)).unwrap())
            }
            "EchoResponse" => Section::EchoResponse(
                [half(v, "ClientTime", 0), half(v, "HoldingTime", 1)].map(|v| float(&v)),
            ),
            "Flow" => Section::Flow((
                number(&half(v, "FlowBytes", 0)),
                number(&half(v, "FlowInterval", 1)),
            )),
            _ => return None,
        })
    };
    let mut sections: Vec<_> = fields.as_object().unwrap().iter().filter_map(section).collect();
    sections.sort_by_key(|section| Packet::with(section.clone()).flags());
    sections
}

fn packet(header: &Value, sections: Vec<Section>, fragments: Vec<Fragment>) -> Packet {
    let flags: u32 = number(&header["Flags"]);
    let packet = Packet {
        sequence: number(&header["Sequence"]),
        retransmission: flags & 1 != 0,
        key: (flags & 2 != 0).then(|| header.get("IssacXor").map_or(0, number)),
        id: number(&header["Id"]),
        time: number(&header["Time"]),
        iteration: number(&header["Iteration"]),
        sections,
        fragments,
    };
    assert_eq!(packet.flags(), flags, "{header}");
    packet
}

#[test]
fn packets_match() {
    for case in cases("packets", "") {
        let (name, fields, bytes) = (text(&case["name"]), &case["fields"], unhex(&case["hex"]));
        let fragments = fields["Fragments"].as_array().unwrap().iter().map(|f| Fragment {
            sequence: number(&f["Sequence"]),
            id: number(&f["Id"]),
            count: number(&f["Count"]),
            index: number(&f["Index"]),
            queue: number(&f["Queue"]),
            data: unhex(&f["Data"]),
        });
        let expected = packet(fields, sections(&fields["Optional"]), fragments.collect());
        let decoded = Packet::decode(&bytes);
        if case["ace_unpacks"] == false {
            assert!(matches!(decoded, Err(PacketError::Malformed(_))), "{name}");
        } else if name.contains("Damaged") {
            let sound = decoded.is_ok_and(|packet| packet.key == expected.key);
            assert!(!sound, "{name}");
        } else {
            assert_eq!(expected.encode(), bytes, "{name}");
            // Compared as bytes, since random floats can be NaN.
            assert_eq!(decoded.map(|p| (p.key, p.encode())), Ok((expected.key, bytes)), "{name}");
        }
        if let Some(seed) = fields.get("ClientSeed") {
            let mut keys = KeyStream::new(number(seed));
            let key = std::iter::repeat_with(|| keys.next_key()).nth(number(&fields["KeyIndex"]));
            assert_eq!(key, expected.key, "{name}");
        }
    }
}

#[test]
fn packet_streams_are_read_and_packed_as_ace_packs_them() {
    for case in cases("packet-streams", "") {
        let (name, fields) = (&case["name"], &case["fields"]);
        let datagrams: Vec<_> = case["packets"].as_array().unwrap().iter().map(unhex).collect();
        let messages = fields["messages"].as_array().unwrap().iter();
        let messages: Vec<_> = messages
            .map(|m| Message { queue: number(&fields["Queue"]), bytes: unhex(&m["hex"]) })
            .collect();

        let offer = Offer {
            server_time: 0.0,
            cookie: 1,
            client_id: 0,
            server_seed: number(&fields["ServerSeed"]),
            client_seed: 0,
            padding: 0,
        };
        let mut client = Client::connect(0.0, LoginRequest::new("a", "b")).unwrap();
        let offer = Packet::with(Section::ConnectRequest(offer)).encode();
        client.handle_datagram(0.0, Port::First, &offer);
        datagrams.iter().for_each(|datagram| client.handle_datagram(0.0, Port::Second, datagram));
        let events: Vec<_> = std::iter::from_fn(|| client.poll_event()).skip(2).collect();
        assert_eq!(events, messages.iter().cloned().map(Event::Message).collect::<Vec<_>>());
        assert_eq!(client.counters().bad_checksums, 0, "{name}");

        let (mut server, from) = (Server::new(1, 0.0), SocketAddr::from(([127, 0, 0, 1], 1)));
        server.handle_datagram(0.0, from, Port::First, &client.poll_transmit().unwrap().bytes);
        messages.into_iter().for_each(|message| server.send(from, message.queue, message.bytes));
        let ours = std::iter::from_fn(|| server.poll_transmit()).skip(1).map(|t| t.bytes);
        let contents = |datagram: Vec<u8>| {
            Packet::decode(&datagram).map(|packet| (packet.sequence, packet.fragments)).unwrap()
        };
        assert!(ours.map(contents).eq(datagrams.into_iter().map(contents)), "{name}");
    }
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn captured_packet_headers_match() {
    for line in capture("capture-packets.jsonl") {
        let fragments = line["fragments"].as_array().into_iter().flatten().map(|f| Fragment {
            sequence: number(&f[0]),
            id: number(&f[1]),
            count: number(&f[2]),
            data: vec![0; number::<usize>(&f[3]) - 16],
            index: number(&f[4]),
            queue: number(&f[5]),
        });
        let packet = packet(&line, sections(&line), fragments.collect());
        let bytes = packet.encode();
        assert_eq!(bytes.len(), 20 + number::<usize>(&line["Size"]), "{line}");
        assert_eq!(Packet::decode(&bytes), Ok(packet));
        if let Some(hex) = line.get("hex") {
            assert_eq!(bytes, unhex(hex));
        }
    }
}
